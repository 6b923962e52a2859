//===- SlotOffsets.cpp - Static and dynamic offsets -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PlanMemory/MemoryPlan.h"

#include <algorithm>
#include <map>
#include <numeric>

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

bool planning::hasStaticSizes(ArrayRef<Slot> slots) {
  return llvm::all_of(
      slots, [](const Slot &slot) { return slot.bytes->isConstant(); });
}

SmallVector<PackedBuffer, 0> planning::getPackedBuffers(ArrayRef<Slot> slots,
                                                        unsigned sample) {
  return llvm::map_to_vector<0>(slots, [&](const Slot &slot) {
    auto sampled = static_cast<int64_t>(slot.bytes->samples[sample]);
    return PackedBuffer{slot.interval.first, slot.interval.last,
                        slot.bytes->isConstant()
                            ? slot.bytes->constant
                            : std::clamp<int64_t>(sampled, 1, kMaxSlotBytes),
                        slot.alignment};
  });
}

LivePeak planning::computeLivePeak(ArrayRef<Slot> slots) {
  return hone::computeLivePeak(getPackedBuffers(slots));
}

LiveInterval planning::getSpan(ArrayRef<Slot> slots) {
  LiveInterval span;
  for (const Slot &slot : slots)
    span.add(slot.span);
  return span;
}

static void setStaticOffsets(SizeTable &table, Arena &arena,
                             ArrayRef<PackedBuffer> buffers) {
  int64_t bytes = 0;
  for (auto [slot, buffer] : llvm::zip_equal(arena.slots, buffers)) {
    slot.offset = table.getConstant(buffer.offset);
    bytes = std::max(bytes, buffer.offset + buffer.bytes);
  }
  arena.bytes = table.getConstant(bytes);
}

// With dynamic sizes, only the order of the slots is fixed. Each starts at the
// highest end of the earlier ones that are live with it, which is right for any
// sizes. The order is chosen by what it gives for some samples of the sizes.

namespace {
/// An order of the slots, from low offsets to high ones.
struct Stacking {
  Stacking(ArrayRef<Slot> slots, SmallVector<unsigned> order);

  int64_t computeHeight(ArrayRef<PackedBuffer> buffers) const;

  SmallVector<unsigned> order;
  /// By slot, the slots directly below it. Their total number is linear.
  SmallVector<SmallVector<unsigned, 2>, 0> predecessors;
};
} // namespace

Stacking::Stacking(ArrayRef<Slot> slots, SmallVector<unsigned> slotOrder)
    : order(std::move(slotOrder)), predecessors(slots.size()) {
  // From each key until the next, the highest slot.
  std::map<unsigned, std::optional<unsigned>> skyline = {{0, std::nullopt}};
  auto splitAt = [&](unsigned point) {
    auto next = skyline.upper_bound(point);
    return skyline.try_emplace(next, point, std::prev(next)->second);
  };
  for (unsigned index : order) {
    auto begin = splitAt(slots[index].interval.first),
         end = splitAt(slots[index].interval.last + 1);
    for (auto [point, top] : llvm::make_range(begin, end))
      if (top)
        predecessors[index].push_back(*top);
    begin->second = index;
    skyline.erase(std::next(begin), end);
  }
}

int64_t Stacking::computeHeight(ArrayRef<PackedBuffer> buffers) const {
  SmallVector<int64_t> ends(order.size());
  for (unsigned index : order) {
    for (unsigned predecessor : predecessors[index])
      ends[index] = std::max(ends[index], ends[predecessor]);
    ends[index] += buffers[index].bytes;
  }
  return *llvm::max_element(ends);
}

static Stacking chooseStacking(ArrayRef<Slot> slots) {
  SmallVector<SmallVector<PackedBuffer, 0>, 0> samples;
  SmallVector<double> peaks;
  for (unsigned sample : llvm::seq(kSampleCount)) {
    samples.push_back(getPackedBuffers(slots, sample));
    for (PackedBuffer &buffer : samples.back())
      buffer.alignment = 1;
    peaks.push_back(hone::computeLivePeak(samples.back()).bytes);
  }

  std::optional<Stacking> best;
  double bestCost = 0;
  auto tryOrder = [&](auto getKey) {
    auto order = llvm::to_vector(llvm::seq<unsigned>(slots.size()));
    std::ranges::stable_sort(order, {}, getKey);
    Stacking stacking(slots, std::move(order));
    double cost = 0;
    for (auto [buffers, peak] : llvm::zip(samples, peaks))
      cost += stacking.computeHeight(buffers) / peak;
    if (!best || cost < bestCost) {
      best = std::move(stacking);
      bestCost = cost;
    }
  };
  for (SmallVector<PackedBuffer, 0> &buffers : samples) {
    assignOffsets(buffers);
    tryOrder([&](unsigned index) { return buffers[index].offset; });
  }
  tryOrder([&](unsigned index) {
    return int64_t(slots[index].interval.first) - slots[index].interval.last;
  });
  return std::move(*best);
}

static void assignDynamicOffsets(SizeTable &table, Arena &arena) {
  Stacking stacking = chooseStacking(arena.slots);
  SmallVector<SizeExpr> ends(arena.slots.size());
  arena.bytes = table.getConstant(0);
  for (unsigned index : stacking.order) {
    Slot &slot = arena.slots[index];
    slot.offset = table.getConstant(0);
    for (unsigned predecessor : stacking.predecessors[index])
      slot.offset = table.getMax(slot.offset, ends[predecessor]);
    ends[index] = table.getSum(slot.offset,
                               table.getAligned(slot.bytes, arena.alignment));
    arena.bytes = table.getMax(arena.bytes, ends[index]);
    assert(arena.bytes && "expected coefficients that cannot overflow");
  }
}

void planning::assignSlotOffsets(SizeTable &table, Arena &arena) {
  for (const Slot &slot : arena.slots)
    arena.alignment = std::max(arena.alignment, slot.alignment);
  if (!hasStaticSizes(arena.slots))
    return assignDynamicOffsets(table, arena);
  SmallVector<PackedBuffer, 0> buffers = getPackedBuffers(arena.slots);
  assignOffsets(buffers);
  setStaticOffsets(table, arena, buffers);
}

/// Lists the slots that are live at `point`, the largest first.
static std::string describeLiveSlots(ArrayRef<Slot> slots, unsigned point) {
  constexpr size_t kMaxListedSlots = 32;
  SmallVector<const Slot *> live;
  for (const Slot &slot : slots)
    if (slot.interval.first <= point && point <= slot.interval.last)
      live.push_back(&slot);
  std::ranges::stable_sort(
      live, {}, [](const Slot *slot) { return -slot->bytes->constant; });
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::interleaveComma(ArrayRef(live).take_front(kMaxListedSlots), stream,
                        [&](const Slot *slot) {
                          stream << slot->bytes->constant << " bytes for '"
                                 << slot->op->getName() << "' at "
                                 << describeLocation(slot->op->getLoc());
                        });
  if (live.size() > kMaxListedSlots)
    stream << ", and " << live.size() - kMaxListedSlots << " more";
  return text;
}

LogicalResult planning::fitInCapacity(SizeTable &table, Arena &arena,
                                      int64_t capacity, Report &report) {
  assert(arena.bytes->isConstant() && "expected a static size");
  if (arena.bytes->constant <= capacity)
    return success();
  SmallVector<PackedBuffer, 0> buffers = getPackedBuffers(arena.slots);
  SearchResult result = assignOffsetsWithin(buffers, capacity);
  if (result == SearchResult::Fits) {
    setStaticOffsets(table, arena, buffers);
    return success();
  }
  bool hasNestedArenas =
      llvm::any_of(arena.slots, [](const Slot &slot) { return slot.nested; });
  StringRef verdict =
      result == SearchResult::StepLimitReached
          ? "not proven: the search reached its step limit"
      : hasNestedArenas
          ? "not proven: each call and parallel loop takes one contiguous range"
          : "proven";
  LivePeak peak = hone::computeLivePeak(buffers);
  return report.emitSilenceableError(
      arena.owner, "the buffers do not fit in a capacity of " +
                       Twine(capacity) + " bytes (" + verdict +
                       "); the smallest arena found has " +
                       Twine(arena.bytes->constant) + " bytes, and " +
                       Twine(peak.bytes) + " are live at the peak: " +
                       describeLiveSlots(arena.slots, peak.point));
}
