//===- HeapProfile.cpp - Arenas that keep the peak ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PlanMemory/MemoryPlan.h"

#include <algorithm>
#include <numeric>

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

// An arena holds the bytes of its peak from its first use to its last. That
// raises the peak of the heap if other allocations grow in the meantime.

int64_t HeapProfile::getPeak(LiveInterval range) const {
  return *llvm::max_element(
      ArrayRef(liveBytes).slice(range.first, range.last - range.first + 1));
}

void HeapProfile::applyHosts(ArrayRef<Slot> hostedSlots) {
  if (hostedSlots.empty())
    return;
  LiveBytes changed({0, unsigned(liveBytes.size() - 1)});
  for (auto [point, bytes] : llvm::enumerate(liveBytes))
    changed.add({unsigned(point), unsigned(point)}, bytes);
  DenseMap<const Host *, ProgramIndex> definitions;
  for (const Slot &slot : hostedSlots) {
    if (!slot.bytes->isConstant())
      continue;
    changed.add(slot.heldInterval, -slot.bytes->constant);
    ProgramIndex &definition =
        definitions.try_emplace(slot.host, slot.host->definition).first->second;
    if (slot.span.first < definition) {
      changed.add({slot.span.first, definition - 1},
                  slot.host->bytes->constant);
      definition = slot.span.first;
    }
  }
  liveBytes = changed.computeSums();
}

/// The peak in `range` of the bytes that are not in `slots`.
LivePeak HeapProfile::computeOtherPeak(ArrayRef<Slot> slots,
                                       LiveInterval range) const {
  LiveBytes slotBytes(range);
  for (const Slot &slot : slots)
    slotBytes.add(slot.heldInterval, slot.bytes->constant);
  LivePeak peak = {0, range.first};
  SmallVector<int64_t, 0> sums = slotBytes.computeSums();
  for (auto [index, bytes] : llvm::enumerate(sums)) {
    unsigned point = range.first + index;
    if (liveBytes[point] - bytes > peak.bytes)
      peak = {liveBytes[point] - bytes, point};
  }
  return peak;
}

bool HeapProfile::isWithinPeak(ArrayRef<Slot> slots, LiveInterval range,
                               int64_t limit) const {
  // The gaps in an arena are of this order anyway. Without a tolerance, a small
  // result would break up the arena of a large model.
  constexpr int64_t kToleranceDivisor = 32;
  int64_t bytes = computeLivePeak(slots).bytes;
  return bytes - bytes / kToleranceDivisor <=
         limit - computeOtherPeak(slots, range).bytes;
}

void HeapProfile::splitSlots(SlotList slots, int64_t limit,
                             SmallVectorImpl<SlotList> &groups,
                             SlotList &unplanned, unsigned depth) const {
  // Each level of the recursion takes n log n time.
  constexpr unsigned kMaxDepth = 12;
  if (slots.size() < 2 || depth == kMaxDepth)
    return unplanned.append(slots);
  LiveInterval span = getSpan(slots);
  if (isWithinPeak(slots, span, limit))
    return groups.push_back(std::move(slots));

  // No arena may be live at both peaks.
  unsigned ownPoint = computeLivePeak(slots).point,
           otherPoint = computeOtherPeak(slots, span).point;
  unsigned cut = std::midpoint(std::max(ownPoint, otherPoint),
                               std::min(ownPoint, otherPoint));
  SlotList earlier, later;
  for (const Slot &slot : slots)
    (slot.span.last < cut     ? earlier
     : slot.span.first >= cut ? later
                              : unplanned)
        .push_back(slot);
  splitSlots(std::move(earlier), limit, groups, unplanned, depth + 1);
  splitSlots(std::move(later), limit, groups, unplanned, depth + 1);
}
