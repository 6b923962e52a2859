//===- Packing.cpp - Offsets of buffers in an arena -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Packing/Packing.h"

#include "Support/Packing/PackingComponent.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <numeric>
#include <vector>

using namespace llvm;
using namespace mlir::hone;
using namespace mlir::hone::packing;

/// The steps of one call of `assignOffsetsWithin`. A step takes under 1 ns.
static constexpr int64_t searchStepLimit = 20'000'000'000;

namespace {
struct LivenessEvent {
  unsigned point;
  bool isEnd;
  unsigned index;
  auto operator<=>(const LivenessEvent &) const = default;
};
} // namespace

/// Returns the starts and ends of the non-empty buffers in time order.
static std::vector<LivenessEvent> sortEvents(ArrayRef<PackedBuffer> buffers) {
  std::vector<LivenessEvent> events;
  for (auto [index, buffer] : enumerate(buffers)) {
    assert(buffer.first <= buffer.last && "empty live interval");
    assert(buffer.bytes >= 0 && buffer.bytes <= int64_t(1) << 40 &&
           "bytes is out of range");
    assert(isPowerOf2_64(buffer.alignment) && "alignment is no power of two");
    if (buffer.bytes == 0)
      continue;
    events.emplace_back(buffer.first, false, index);
    events.emplace_back(buffer.last, true, index);
  }
  std::ranges::sort(events);
  return events;
}

/// Calls `pack` on each component, and copies its offsets to `buffers`.
static void packComponents(MutableArrayRef<PackedBuffer> buffers,
                           function_ref<void(Component)> pack) {
  std::vector<PackedBuffer> renumbered(buffers.begin(), buffers.end());
  std::vector<PackedBuffer> component;
  std::vector<unsigned> members;
  for (PackedBuffer &buffer : buffers)
    buffer.offset = 0;

  unsigned section = 0, liveCount = 0;
  bool followsEnd = false;
  for (auto [point, isEnd, index] : sortEvents(buffers)) {
    if (!isEnd) {
      section = liveCount++ == 0 ? 0 : section + followsEnd;
      followsEnd = false;
      renumbered[index].first = section;
      members.push_back(index);
      continue;
    }
    followsEnd = true;
    renumbered[index].last = section;
    if (--liveCount != 0)
      continue;

    std::ranges::sort(members, {}, [&](unsigned member) {
      const PackedBuffer &buffer = renumbered[member];
      return std::tuple(buffer.first, ~buffer.last, -buffer.alignment,
                        -buffer.bytes, member);
    });
    for (unsigned member : members)
      component.push_back(renumbered[member]);
    pack(component);
    for (auto [member, packed] : zip_equal(members, component)) {
      assert(packed.offset % packed.alignment == 0 && "misaligned buffer");
      buffers[member].offset = packed.offset;
    }
    members.clear();
    component.clear();
  }
}

/// Searches briefly for offsets that are closer to `targetBytes`.
static void improveOffsets(Component buffers, int64_t targetBytes) {
  // One descent takes quadratic steps, so larger components would not finish.
  constexpr size_t maxBufferCount = 64;
  constexpr int64_t attemptCount = 3, stepsPerBuffer = 4'000;
  if (buffers.size() > maxBufferCount)
    return;
  int64_t capacity = targetBytes;
  for (int64_t attempt = 0;
       attempt < attemptCount && targetBytes < computeArenaSize(buffers);
       ++attempt) {
    int64_t remainingSteps = stepsPerBuffer * buffers.size();
    if (packWithSearch(buffers, capacity, remainingSteps) != SearchResult::Fits)
      targetBytes = capacity + 1;
    capacity = std::midpoint(targetBytes, computeArenaSize(buffers));
  }
}

int64_t packing::computeArenaSize(ArrayRef<PackedBuffer> buffers) {
  int64_t bytes = 0;
  for (const PackedBuffer &buffer : buffers)
    bytes = std::max(bytes, buffer.offset + buffer.bytes);
  return bytes;
}

LivePeak mlir::hone::computeLivePeak(ArrayRef<PackedBuffer> buffers) {
  LivePeak peak{0, 0};
  int64_t liveBytes = 0;
  for (auto [point, isEnd, index] : sortEvents(buffers)) {
    liveBytes += isEnd ? -buffers[index].bytes : buffers[index].bytes;
    if (liveBytes > peak.bytes)
      peak = {liveBytes, point};
  }
  return peak;
}

int64_t mlir::hone::assignOffsets(MutableArrayRef<PackedBuffer> buffers) {
  int64_t arenaBytes = computeLivePeak(buffers).bytes;
  packComponents(buffers, [&](Component component) {
    packWithHeuristics(component, arenaBytes);
    improveOffsets(component, arenaBytes);
    arenaBytes = std::max(arenaBytes, computeArenaSize(component));
  });
  assert(arenaBytes == computeArenaSize(buffers) && "arena below live peak");
  return arenaBytes;
}

SearchResult
mlir::hone::assignOffsetsWithin(MutableArrayRef<PackedBuffer> buffers,
                                int64_t capacity) {
  SearchResult result = computeLivePeak(buffers).bytes > capacity
                            ? SearchResult::Infeasible
                            : SearchResult::Fits;
  int64_t remainingSteps = searchStepLimit;
  packComponents(buffers, [&](Component component) {
    packWithHeuristics(component, capacity);
    if (result == SearchResult::Fits && computeArenaSize(component) > capacity)
      result = packWithSearch(component, capacity, remainingSteps);
  });
  return result;
}
