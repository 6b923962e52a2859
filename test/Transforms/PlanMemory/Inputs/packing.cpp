//===- packing.cpp - Property test of offset assignment -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Usage: hone-test-packing [SEED]

#include "Support/Packing/Packing.h"
#include "Support/Packing/PackingComponent.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <print>
#include <random>
#include <vector>

using namespace mlir::hone;
using Buffers = std::vector<PackedBuffer>;

static std::mt19937_64 generator;

/// Unlike the standard distributions, this is the same in every library.
static int64_t drawInteger(int64_t min, int64_t max) {
  return min + generator() % (max - min + 1);
}

static PackedBuffer makeBuffer(int64_t first, int64_t last, int64_t bytes,
                               int64_t alignment = 1) {
  return {unsigned(first), unsigned(last), bytes, alignment, /*offset=*/-1};
}

static void checkProperty(bool holds, const char *property,
                          const Buffers &buffers) {
  if (holds)
    return;
  std::println(stderr, "expected {}\nfirst,last,bytes,alignment,offset",
               property);
  for (auto [first, last, bytes, alignment, offset] : buffers)
    std::println(stderr, "{},{},{},{},{}", first, last, bytes, alignment,
                 offset);
  std::exit(1);
}

static bool areLiveTogether(const PackedBuffer &lhs, const PackedBuffer &rhs) {
  return lhs.first <= rhs.last && rhs.first <= lhs.last;
}

/// Checks alignment and disjointness, and returns the arena size.
static int64_t checkOffsets(const Buffers &buffers) {
  int64_t arenaBytes = 0;
  for (auto [index, buffer] : llvm::enumerate(buffers)) {
    checkProperty(buffer.offset >= 0 && buffer.offset % buffer.alignment == 0,
                  "aligned offsets", buffers);
    int64_t end = buffer.offset + buffer.bytes;
    arenaBytes = std::max(arenaBytes, end);
    for (const PackedBuffer &other : llvm::ArrayRef(buffers).take_front(index))
      checkProperty(!areLiveTogether(buffer, other) ||
                        std::max(buffer.offset, other.offset) >=
                            std::min(end, other.offset + other.bytes),
                    "live buffers to be disjoint", buffers);
  }
  return arenaBytes;
}

static int64_t checkAssignOffsets(Buffers buffers) {
  int64_t arenaBytes = assignOffsets(buffers);
  checkProperty(arenaBytes == checkOffsets(buffers),
                "assignOffsets to return the arena size", buffers);
  return arenaBytes;
}

/// Checks that `buffers` fit `capacity`, or are proven not to.
static void checkCapacity(Buffers buffers, int64_t capacity, bool isFeasible) {
  auto expected = isFeasible ? SearchResult::Fits : SearchResult::Infeasible;
  checkProperty(assignOffsetsWithin(buffers, capacity) == expected,
                isFeasible ? "Fits" : "Infeasible", buffers);
  checkProperty((checkOffsets(buffers) <= capacity) == isFeasible,
                "Fits exactly if the arena is within the capacity", buffers);
}

static void checkLivePeak(const Buffers &buffers) {
  auto sumLiveBytes = [&](unsigned point) {
    int64_t bytes = 0;
    for (const PackedBuffer &buffer : buffers)
      if (buffer.first <= point && point <= buffer.last)
        bytes += buffer.bytes;
    return bytes;
  };
  auto [bytes, point] = computeLivePeak(buffers);
  checkProperty(sumLiveBytes(point) == bytes, "the peak at its point", buffers);
  for (const PackedBuffer &buffer : buffers)
    checkProperty(sumLiveBytes(buffer.first) <= bytes,
                  "no point above the peak", buffers);
}

/// Tries every order of stacking `buffers[count...]` with ascending offsets.
static int64_t computeOptimum(Buffers &buffers, size_t count = 0,
                              int64_t arenaBytes = 0,
                              int64_t bestBytes = INT64_MAX) {
  if (count == buffers.size())
    return std::min(arenaBytes, bestBytes);
  for (size_t index = count; index < buffers.size() && arenaBytes < bestBytes;
       ++index) {
    std::swap(buffers[count], buffers[index]);
    PackedBuffer &buffer = buffers[count];
    int64_t offset = 0;
    for (const PackedBuffer &other : llvm::ArrayRef(buffers).take_front(count))
      if (areLiveTogether(buffer, other))
        offset = std::max(offset, other.offset + other.bytes);
    buffer.offset = llvm::alignTo(offset, buffer.alignment);
    if (count == 0 || buffer.offset >= buffers[count - 1].offset)
      bestBytes = computeOptimum(
          buffers, count + 1,
          std::max(arenaBytes, buffer.offset + buffer.bytes), bestBytes);
    std::swap(buffers[count], buffers[index]);
  }
  return bestBytes;
}

/// Calls the search alone, since the heuristics solve most small instances.
static void checkSearchAlone(Buffers buffers, int64_t optimum) {
  std::erase_if(buffers, [](auto &buffer) { return buffer.bytes == 0; });
  if (buffers.empty())
    return;
  std::ranges::sort(buffers, {}, [](const PackedBuffer &buffer) {
    return std::pair(buffer.first, ~buffer.last);
  });
  // Each distinct start is a section. The search itself needs neither maximal
  // sections nor a connected component.
  std::vector<unsigned> starts;
  for (const PackedBuffer &buffer : buffers)
    if (starts.empty() || starts.back() != buffer.first)
      starts.push_back(buffer.first);
  for (PackedBuffer &buffer : buffers)
    for (unsigned *point : {&buffer.first, &buffer.last})
      *point = std::ranges::upper_bound(starts, *point) - starts.begin() - 1;

  auto runSearch = [&](int64_t capacity, int64_t remainingSteps) {
    return packing::packWithSearch(buffers, capacity, remainingSteps);
  };
  checkProperty(runSearch(optimum, INT64_MAX) == SearchResult::Fits &&
                    checkOffsets(buffers) == optimum,
                "the search to reach the optimum", buffers);
  checkProperty(runSearch(optimum, drawInteger(0, 2000)) !=
                    SearchResult::Infeasible,
                "no proof from reaching the step limit", buffers);
}

static void testSmallInstances() {
  constexpr int instanceCount = 6000;
  int abovePeakCount = 0;
  for (int instance = 0; instance < instanceCount; ++instance) {
    int64_t minShift = drawInteger(0, 2), maxShift = drawInteger(minShift, 3);
    int64_t maxPoint = drawInteger(0, 6), maxBytes = drawInteger(2, 12);
    int64_t unit = 1 << drawInteger(0, 1), stride = drawInteger(1, 400'000'000);
    Buffers buffers(drawInteger(0, 8));
    for (PackedBuffer &buffer : buffers) {
      int64_t first = drawInteger(0, maxPoint);
      int64_t last = first + drawInteger(0, 3);
      int64_t bytes = unit * drawInteger(0, maxBytes);
      buffer = makeBuffer(first * stride, last * stride, bytes,
                          1 << drawInteger(minShift, maxShift));
    }
    Buffers reordered = buffers;
    std::erase_if(reordered, [](auto &buffer) { return buffer.bytes == 0; });
    int64_t optimum = computeOptimum(reordered);
    abovePeakCount += optimum > computeLivePeak(buffers).bytes;
    checkLivePeak(buffers);
    checkAssignOffsets(buffers);
    checkCapacity(buffers, optimum, /*isFeasible=*/true);
    checkCapacity(buffers, optimum - 1, /*isFeasible=*/false);
    checkSearchAlone(buffers, optimum);
  }
  std::println("small: {} of {} instances need more than the live peak",
               abovePeakCount, instanceCount);
}

/// Cuts a rectangle into buffers, which therefore fit its height.
static void testTightInstances() {
  constexpr int instanceCount = 100;
  constexpr int64_t capacity = 256;
  int searchCount = 0;
  for (int instance = 0; instance < instanceCount; ++instance) {
    bool hasAlignments = instance % 2;
    Buffers buffers{makeBuffer(0, 255, capacity)};
    buffers[0].offset = 0;
    while (buffers.size() < (hasAlignments ? 40 : 70)) {
      PackedBuffer &buffer = buffers[drawInteger(0, buffers.size() - 1)];
      PackedBuffer part = buffer;
      if (buffer.first == buffer.last || buffer.bytes == 1)
        continue;
      if (drawInteger(0, 1)) {
        part.first = drawInteger(buffer.first + 1, buffer.last);
        buffer.last = part.first - 1;
      } else {
        part.bytes = drawInteger(1, buffer.bytes - 1);
        buffer.bytes -= part.bytes;
        part.offset += buffer.bytes;
      }
      buffers.push_back(part);
    }
    if (hasAlignments)
      for (PackedBuffer &buffer : buffers)
        buffer.alignment = std::gcd(buffer.offset, 8);
    searchCount += checkAssignOffsets(buffers) > capacity;
    checkCapacity(buffers, capacity, /*isFeasible=*/true);
  }
  std::println("tight: {} of {} instances need the search", searchCount,
               instanceCount);
}

static void testChains() {
  for (int instance = 0; instance < 100; ++instance) {
    Buffers buffers(drawInteger(1, 300));
    for (auto [index, buffer] : llvm::enumerate(buffers))
      buffer = makeBuffer(index, index + 1, 64 * drawInteger(1, 1LL << 34), 64);
    checkProperty(checkAssignOffsets(buffers) == computeLivePeak(buffers).bytes,
                  "a chain to pack into its live peak", buffers);
  }
  std::println("chains: passed");
}

/// These fragment the arena into more ranges than first fit keeps apart.
static void testLargeInstances() {
  for (int64_t maxLength : {10, 100, 1000, 3000}) {
    Buffers buffers(3000);
    for (auto [index, buffer] : llvm::enumerate(buffers)) {
      int64_t last = index + drawInteger(0, maxLength);
      int64_t bytes = drawInteger(0, 1 << drawInteger(4, 20));
      buffer = makeBuffer(index, last, bytes, 1 << drawInteger(0, 6));
    }
    checkProperty(checkAssignOffsets(buffers) <=
                      computeLivePeak(buffers).bytes * 5 / 4,
                  "an arena within 1.25 of the live peak", buffers);
    checkCapacity(buffers, INT64_MAX, /*isFeasible=*/true);
  }
  std::println("large: passed");
}

int main(int argc, char **argv) {
  generator.seed(argc > 1 ? std::atoi(argv[1]) : 0);
  testSmallInstances();
  testTightInstances();
  testChains();
  testLargeInstances();
}
