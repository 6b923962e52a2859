//===- MemoryPlan.h - The steps of plan_memory ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PLANMEMORY_MEMORYPLAN_H
#define HONE_LIB_TRANSFORMS_PLANMEMORY_MEMORYPLAN_H

// `collectSlots` records what each function needs, `planMemory` lays out the
// arenas from callees to callers, and `applyPlans` edits the IR.

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/Buffer/LiveBytes.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Support/Packing/Packing.h"
#include "Transforms/Allocations/Speculation.h"
#include "Transforms/PlanMemory/SizeConversion.h"
#include "hone/Transforms/Allocations.h"
#include "llvm/ADT/MapVector.h"

#include <list>

namespace mlir::hone::planning {

/// Marks an allocation that stays so that the peak does not rise. Without it, a
/// second application would group these differently.
constexpr StringLiteral kUnplannedAttrName = "hone.unplanned";
/// On an arena argument of dynamic size: the function that computes the size.
constexpr StringLiteral kArenaSizeAttrName = "hone.arena_size";

/// Larger sizes and alignments stay, so that no sum of them overflows.
constexpr int64_t kMaxSlotBytes = int64_t(1) << 40;
constexpr int64_t kMaxSlotAlignment = int64_t(1) << 30;

struct Arena;

/// A result, or a destination argument, that can hold temporaries until its
/// first use.
struct Host {
  Value buffer;
  /// These are exact.
  SizeExpr bytes;
  SmallVector<SizeExpr, 2> dynamicSizes;
  int64_t alignment;
  ProgramIndex firstUse;
  /// Where a result is allocated; 0 for an argument.
  ProgramIndex definition;
};

/// A range of an arena: for an allocation, for the arena of a call, or for the
/// arenas of all iterations of a parallel loop.
struct Slot {
  Operation *op = nullptr;
  LiveInterval interval;
  /// `interval`, extended to whole ops of the frame's own block.
  LiveInterval span;
  /// How long the input holds the bytes: until its dealloc.
  LiveInterval heldInterval;
  /// Of the allocations that may share deallocs.
  std::optional<ComponentId> component;
  /// The op may not run when its function does, and a branch decides that.
  bool isConditional = false, isUnderBranch = false;
  /// It is in the frame of the function, and no value may be either it or
  /// another buffer.
  bool mayUseHost = false;
  /// An op may rely on more than the alignment of its elements.
  bool isAlignmentObserved = true;

  SizeExpr bytes = nullptr, offset = nullptr;
  int64_t alignment = 1;
  Arena *nested = nullptr;
  const Host *host = nullptr;
};

using SlotList = SmallVector<Slot, 0>;

/// The ops that run in one activation of a function, of a kernel or of the body
/// of a parallel loop, one at a time.
struct Frame {
  Operation *owner = nullptr;
  LiveInterval range;
  /// For a parallel loop, the owner of the frame around it and its slot there.
  Operation *parent = nullptr;
  Slot slotInParent;
  /// By memory space.
  llvm::MapVector<Attribute, SlotList> slots;
  SlotList calls;
};

struct Arena {
  Operation *owner;
  Attribute memorySpace;
  SlotList slots;
  ArenaStorage storage = ArenaStorage::Heap;
  SizeExpr bytes = nullptr;
  int64_t alignment = 1;
  /// Set if it is one of the ranges, `stride` bytes apart, of a loop's slot.
  SmallVector<SizeExpr, 2> tripCounts = {};
  SizeExpr stride = nullptr;
};

struct FunctionPlan {
  FunctionOpInterface function;
  /// By program index.
  SmallVector<Operation *, 0> ops;
  SmallVector<Operation *> returns;
  /// By owner.
  llvm::MapVector<Operation *, Frame> frames;
  SmallVector<Host, 0> hosts;
  /// Until their deallocs. Only collected if arenas may be split.
  SmallVector<HeapBuffer, 0> heapBuffers;
  SmallVector<std::pair<Operation *, ComponentId>, 0> deallocs;

  /// An arena comes after those that are nested in it.
  std::list<Arena> arenas;
  SmallVector<Arena *, 1> argumentArenas;
  SlotList hostedSlots, unplannedSlots;
  /// By memory space, the most heap bytes that a call takes besides results.
  llvm::SmallMapVector<Attribute, int64_t, 1> transientBytes;
};

/// What the steps share.
struct PlanningContext {
  PlanningContext(const Targets &targets, const PlanMemoryOptions &options,
                  Report &report);

  /// Whether the arenas of `function` must have constant sizes.
  bool requiresStaticSizes(FunctionOpInterface function) const;
  /// Whether arenas are split where one would raise the peak.
  bool maySplitArenas() const {
    return options.storage == ArenaStorage::Heap && !options.capacity;
  }
  /// Why `slot` cannot be planned with its size, or nothing if it can. With a
  /// capacity, that is also recorded as an error.
  StringRef checkSize(const Slot &slot);

  const Targets &targets;
  const PlanMemoryOptions &options;
  Report &report;
  SizeTable table;
  SizeAnalysis sizes;
  CallSites callSites;
  /// These cache facts about callees, so all functions share them.
  TransitiveEffects effects;
  AllocationSpeculator speculator{effects};
  IncrementalDominanceInfo dominance;
  Guards guards{dominance, &effects};
  /// The first op that cannot be shown to fit in the capacity for lack of a
  /// size.
  Operation *unboundedOp = nullptr;
};

inline bool canAddSymbolBeside(Operation *function) {
  return function->getParentOp() &&
         function->getParentOp()->hasTrait<OpTrait::SymbolTable>();
}

/// The allocations that the options select, and that are no arenas.
DenseSet<Operation *> findCandidates(const PlanningContext &context);

/// Fills in all of `plan` but its results, for the function of `analysis`.
void collectSlots(PlanningContext &context, const BufferAnalysis &analysis,
                  const DenseSet<Operation *> &candidates, FunctionPlan &plan);

bool hasStaticSizes(ArrayRef<Slot> slots);
/// With the sizes that the slots have in `sample`.
SmallVector<PackedBuffer, 0> getPackedBuffers(ArrayRef<Slot> slots,
                                              unsigned sample = kTypicalSample);

LivePeak computeLivePeak(ArrayRef<Slot> slots);
LiveInterval getSpan(ArrayRef<Slot> slots);

/// Sets the size and alignment of `arena`, and the offsets of its slots.
void assignSlotOffsets(SizeTable &table, Arena &arena);
/// Searches for offsets within `capacity`, and reports an error without them.
LogicalResult fitInCapacity(SizeTable &table, Arena &arena, int64_t capacity,
                            Report &report);

/// Moves slots into `hosts` if that lowers their live peak, and returns those.
SlotList moveToHosts(SlotList &slots, ArrayRef<const Host *> hosts);

/// The heap bytes of one memory space at each point of a function.
class HeapProfile {
public:
  explicit HeapProfile(SmallVector<int64_t, 0> liveBytes)
      : liveBytes(std::move(liveBytes)) {}

  int64_t getPeak(LiveInterval range) const;
  int64_t getBytesAtExit() const { return liveBytes[liveBytes.size() - 2]; }

  /// Accounts for slots that have moved into hosts.
  void applyHosts(ArrayRef<Slot> hostedSlots);

  /// Whether an arena for `slots` that lives throughout `range` keeps the peak
  /// within `limit`. Gaps between the slots do not count.
  bool isWithinPeak(ArrayRef<Slot> slots, LiveInterval range,
                    int64_t limit) const;

  /// Groups `slots` into arenas that are never live together, and that keep the
  /// peak within `limit`. `unplanned` receives the slots that are in none.
  void splitSlots(SlotList slots, int64_t limit,
                  SmallVectorImpl<SlotList> &groups, SlotList &unplanned,
                  unsigned depth = 0) const;

private:
  LivePeak computeOtherPeak(ArrayRef<Slot> slots, LiveInterval range) const;

  SmallVector<int64_t, 0> liveBytes;
};

/// Edits the functions of `plans`, in which callers precede their callees.
/// `arenaOps` receives what `planMemory` returns, by function.
void applyPlans(Rewriter &rewriter, PlanningContext &context,
                ArrayRef<FunctionPlan *> plans,
                DenseMap<Operation *, SmallVector<Operation *, 1>> &arenaOps);

} // namespace mlir::hone::planning

#endif // HONE_LIB_TRANSFORMS_PLANMEMORY_MEMORYPLAN_H
