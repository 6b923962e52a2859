//===- Hosts.cpp - Temporaries in unwritten results -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PlanMemory/MemoryPlan.h"
#include "mlir/IR/TypeUtilities.h"

#include <algorithm>
#include <functional>
#include <map>

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

// Only a buffer of bytes has views at any offset and of any type. So a host
// holds one temporary at a time, of its own element type, at its start.

/// For each buffer, the most bytes that are live at a point of its interval.
static SmallVector<int64_t> computePressures(ArrayRef<PackedBuffer> buffers) {
  LiveInterval range;
  for (const PackedBuffer &buffer : buffers)
    range.add({buffer.first, buffer.last});
  LiveBytes liveBytes(range);
  for (const PackedBuffer &buffer : buffers)
    liveBytes.add({buffer.first, buffer.last}, buffer.bytes);
  // A segment tree, whose second half holds the leaves.
  SmallVector<int64_t, 0> tree = liveBytes.computeSums();
  size_t size = tree.size();
  tree.insert(tree.begin(), size, 0);
  for (size_t node = size - 1; node > 0; --node)
    tree[node] = std::max(tree[2 * node], tree[2 * node + 1]);
  return llvm::map_to_vector(buffers, [&](const PackedBuffer &buffer) {
    int64_t pressure = 0;
    for (size_t begin = size + buffer.first - range.first,
                end = size + buffer.last - range.first + 1;
         begin < end; begin = (begin + 1) / 2, end /= 2)
      pressure = std::max({pressure, tree[begin], tree[end - 1]});
    return pressure;
  });
}

namespace {
/// The hosts of one element type and size.
struct HostClass {
  /// Takes a host that is free throughout the interval of `slot`, if it finds
  /// one among a few.
  const Host *acquire(const Slot &slot);

  struct Entry {
    const Host *host;
    /// The first points of its temporaries, by their last.
    std::map<unsigned, unsigned> intervals = {};
  };
  SmallVector<Entry, 0> entries;
  size_t next = 0;
};
} // namespace

const Host *HostClass::acquire(const Slot &slot) {
  constexpr size_t kMaxAttempts = 16;
  for (size_t attempt = 0; attempt < std::min(kMaxAttempts, entries.size());
       ++attempt) {
    Entry &entry = entries[next++ % entries.size()];
    auto later = entry.intervals.lower_bound(slot.interval.first);
    if (slot.interval.last >= entry.host->firstUse ||
        (slot.isAlignmentObserved && slot.alignment > entry.host->alignment) ||
        (later != entry.intervals.end() && later->second <= slot.interval.last))
      continue;
    entry.intervals[slot.interval.last] = slot.interval.first;
    return entry.host;
  }
  return nullptr;
}

SlotList planning::moveToHosts(SlotList &slots, ArrayRef<const Host *> hosts) {
  if (hosts.empty() || slots.empty())
    return {};
  DenseMap<Type, std::map<int64_t, HostClass>> staticClasses;
  DenseMap<std::pair<Type, SizeExpr>, HostClass> dynamicClasses;
  for (const Host *host : hosts) {
    Type type = getElementTypeOrSelf(host->buffer);
    (host->bytes->isConstant() ? staticClasses[type][host->bytes->constant]
                               : dynamicClasses[{type, host->bytes}])
        .entries.push_back({host});
  }

  // The largest and longest slots at the highest peaks go first.
  SmallVector<PackedBuffer, 0> buffers = getPackedBuffers(slots);
  SmallVector<int64_t> pressures = computePressures(buffers);
  auto order = llvm::to_vector(llvm::seq<unsigned>(slots.size()));
  std::ranges::stable_sort(order, std::greater(), [&](unsigned index) {
    const PackedBuffer &buffer = buffers[index];
    return std::tuple(pressures[index], buffer.bytes,
                      buffer.last - buffer.first);
  });
  SlotList remaining, hosted;
  SmallVector<const Host *> hostOf(slots.size());
  for (unsigned index : order) {
    const Slot &slot = slots[index];
    if (!slot.mayUseHost)
      continue;
    Type type = getElementTypeOrSelf(slot.op->getResult(0));
    if (!slot.bytes->isConstant()) {
      hostOf[index] = dynamicClasses[{type, slot.bytes}].acquire(slot);
      continue;
    }
    constexpr unsigned kMaxClassCount = 4;
    auto &bySize = staticClasses[type];
    auto candidate = bySize.lower_bound(slot.bytes->constant);
    for (unsigned count = 0;
         count < kMaxClassCount && candidate != bySize.end() && !hostOf[index];
         ++count, ++candidate)
      hostOf[index] = candidate->second.acquire(slot);
  }
  for (auto [slot, host] : llvm::zip(slots, hostOf))
    (host ? hosted : remaining).emplace_back(slot).host = host;
  if (computeLivePeak(remaining).bytes == *llvm::max_element(pressures))
    return {};
  slots = std::move(remaining);
  return hosted;
}
