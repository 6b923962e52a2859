//===- PackingHeuristics.cpp - Greedy offset assignment -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Packing/PackingComponent.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <ranges>
#include <vector>

using namespace llvm;
using namespace mlir::hone;
using namespace mlir::hone::packing;

namespace {
/// The buffers that have no offset yet, in a segment tree of minimal `last`.
class UnassignedBuffers {
public:
  explicit UnassignedBuffers(Component buffers)
      : buffers(buffers), leafCount(std::bit_ceil(buffers.size() + 1)),
        minLast(2 * leafCount, removed) {
    for (auto [index, buffer] : enumerate(buffers))
      setLast(index, buffer.last);
  }

  /// Removes and returns the first buffer within the sections from `first` to
  /// `last`, or returns null.
  PackedBuffer *takeFirstWithin(unsigned first, unsigned last) {
    size_t node = leafCount + (std::ranges::lower_bound(buffers, first, {},
                                                        &PackedBuffer::first) -
                               buffers.begin());
    while (minLast[node] > last) {
      if (std::has_single_bit(++node))
        return nullptr;
      node >>= std::countr_zero(node);
    }
    while (node < leafCount)
      node = 2 * node + (minLast[2 * node] > last);
    setLast(node - leafCount, removed);
    return &buffers[node - leafCount];
  }

private:
  void setLast(size_t index, unsigned last) {
    size_t node = leafCount + index;
    minLast[node] = last;
    while (node /= 2)
      minLast[node] = std::min(minLast[2 * node], minLast[2 * node + 1]);
  }

  static constexpr unsigned removed = std::numeric_limits<unsigned>::max();
  Component buffers;
  size_t leafCount;
  std::vector<unsigned> minLast;
};

struct AddressRange {
  int64_t begin, end;
};

/// Sorted, disjoint ranges that include every range inserted.
class AddressSet {
public:
  void insert(AddressRange range) {
    auto *begin =
        std::ranges::lower_bound(ranges, range.begin, {}, &AddressRange::end);
    auto *end = begin;
    for (; end != ranges.end() && end->begin <= range.end; ++end)
      range = {std::min(range.begin, end->begin),
               std::max(range.end, end->end)};
    if (begin != end) {
      *begin = range;
      ranges.erase(begin + 1, end);
      return;
    }
    ranges.insert(begin, range);
    if (ranges.size() <= rangeLimit)
      return;
    // Closing the smallest gap bounds the time of each operation.
    size_t index = std::ranges::min(
        std::views::iota(size_t(1), ranges.size()), {},
        [&](size_t next) { return ranges[next].begin - ranges[next - 1].end; });
    ranges[index - 1].end = ranges[index].end;
    ranges.erase(&ranges[index]);
  }

  ArrayRef<AddressRange> getRanges() const { return ranges; }

private:
  static constexpr size_t rangeLimit = 64;
  SmallVector<AddressRange, 1> ranges;
};

/// The addresses in use in each section, as a segment tree over the sections.
class OccupancyTree {
public:
  explicit OccupancyTree(unsigned sectionCount)
      : leafCount(std::bit_ceil(sectionCount)), nodes(2 * leafCount) {}

  /// Gives `buffer` the lowest offset that is free in all of its sections.
  void assignFirstFit(PackedBuffer &buffer) {
    queried.clear();
    updated.clear();
    collectSets(buffer, 1, 0, leafCount - 1);
    int64_t offset = 0, previous;
    do {
      previous = offset;
      for (ArrayRef<AddressRange> &ranges : queried)
        for (; !ranges.empty() && ranges[0].begin < offset + buffer.bytes;
             ranges = ranges.drop_front())
          offset =
              std::max(offset, alignOffset(ranges[0].end, buffer.alignment));
    } while (offset != previous);
    buffer.offset = offset;
    for (AddressSet *set : updated)
      set->insert({offset, offset + buffer.bytes});
  }

private:
  struct Node {
    /// The buffers for which this is a maximal node within the live interval.
    AddressSet spanning;
    /// The union of `spanning` over the subtree.
    AddressSet subtree;
  };

  void collectSets(const PackedBuffer &buffer, size_t index, unsigned first,
                   unsigned last) {
    if (last < buffer.first || buffer.last < first)
      return;
    Node &node = nodes[index];
    bool isWithin = buffer.first <= first && last <= buffer.last;
    auto ranges = (isWithin ? node.subtree : node.spanning).getRanges();
    if (!ranges.empty())
      queried.push_back(ranges);
    updated.push_back(&node.subtree);
    if (isWithin)
      return updated.push_back(&node.spanning);
    unsigned middle = first + (last - first) / 2;
    collectSets(buffer, 2 * index, first, middle);
    collectSets(buffer, 2 * index + 1, middle + 1, last);
  }

  size_t leafCount;
  std::vector<Node> nodes;
  SmallVector<ArrayRef<AddressRange>> queried;
  SmallVector<AddressSet *> updated;
};
} // namespace

/// Fills each local minimum of the skyline with the earliest buffers that are
/// live only there, and raises it to its lower neighbor if there are none. This
/// alternates the buffers of a chain between two levels, which is optimal.
/// Buffers that start before the section `pivot` have the lowest priority.
static void packBySkyline(Component buffers, unsigned pivot) {
  struct Segment {
    unsigned first, last;
    int64_t height;
  };
  constexpr int64_t infinity = std::numeric_limits<int64_t>::max();
  // The segments on each side of `current`, nearest last, above a sentinel.
  SmallVector<Segment> left{{0, 0, infinity}}, right{{0, 0, infinity}};
  Segment current{0, countSections(buffers) - 1, 0};
  UnassignedBuffers unassigned(buffers);
  auto takeBuffer = [&] {
    PackedBuffer *buffer = nullptr;
    if (current.first < pivot && pivot <= current.last)
      buffer = unassigned.takeFirstWithin(pivot, current.last);
    return buffer ? buffer
                  : unassigned.takeFirstWithin(current.first, current.last);
  };
  for (size_t remainingCount = buffers.size(); remainingCount != 0;) {
    assert(current.height != infinity && "a buffer is outside all sections");
    if (left.back().height == current.height) {
      current.first = left.pop_back_val().first;
    } else if (right.back().height == current.height) {
      current.last = right.pop_back_val().last;
    } else if (left.back().height < current.height) {
      right.push_back(std::exchange(current, left.pop_back_val()));
    } else if (right.back().height < current.height) {
      left.push_back(std::exchange(current, right.pop_back_val()));
    } else if (PackedBuffer *buffer = takeBuffer()) {
      --remainingCount;
      buffer->offset = alignOffset(current.height, buffer->alignment);
      if (current.first < buffer->first)
        left.push_back({current.first, buffer->first - 1, current.height});
      if (buffer->last < current.last)
        right.push_back({buffer->last + 1, current.last, current.height});
      current = {buffer->first, buffer->last, buffer->offset + buffer->bytes};
    } else {
      current.height = std::min(left.back().height, right.back().height);
    }
  }
}

/// Gives each buffer the lowest free offset, by descending size.
static void packBySize(Component buffers) {
  auto order = to_vector(make_pointer_range(buffers));
  std::ranges::stable_sort(order, std::greater(), &PackedBuffer::bytes);
  OccupancyTree occupancy(countSections(buffers));
  for (PackedBuffer *buffer : order)
    occupancy.assignFirstFit(*buffer);
}

void packing::packWithHeuristics(Component buffers, int64_t targetBytes) {
  int64_t bestBytes = std::numeric_limits<int64_t>::max();
  // `trial[index]` is `buffers[order[index]]`, possibly with time reversed.
  std::vector<PackedBuffer> trial(buffers.begin(), buffers.end());
  auto order = to_vector(seq(buffers.size()));
  auto recordTrial = [&] {
    int64_t bytes = computeArenaSize(trial);
    if (bytes < bestBytes) {
      bestBytes = bytes;
      for (auto [index, buffer] : zip_equal(order, trial))
        buffers[index].offset = buffer.offset;
    }
    return bestBytes <= targetBytes;
  };

  uint64_t sectionCount = countSections(buffers);
  uint64_t pivotCount = std::min<uint64_t>(sectionCount, 8);
  auto trySkylines = [&] {
    return any_of(seq(pivotCount), [&](uint64_t index) {
      packBySkyline(trial, index * sectionCount / pivotCount);
      return recordTrial();
    });
  };
  if (trySkylines())
    return;
  packBySize(trial);
  if (recordTrial())
    return;

  std::ranges::stable_sort(order, {}, [&](size_t index) {
    return std::pair(~buffers[index].last, buffers[index].first);
  });
  for (auto [index, buffer] : zip_equal(order, trial)) {
    buffer = buffers[index];
    buffer.first = sectionCount - 1 - buffers[index].last;
    buffer.last = sectionCount - 1 - buffers[index].first;
  }
  trySkylines();
}
