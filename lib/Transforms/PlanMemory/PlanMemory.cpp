//===- PlanMemory.cpp - One arena for a call graph ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/Kernels.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Transforms/PlanMemory/ArenaSharing.h"
#include "Transforms/PlanMemory/MemoryPlan.h"
#include "hone/Transforms/Allocations.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

FailureOr<ArenaStorage>
hone::parseArenaStorage(StringRef name, bool asArgument,
                        function_ref<InFlightDiagnostic()> emitError) {
  if (name.empty())
    return asArgument ? ArenaStorage::Argument : ArenaStorage::Heap;
  const auto *found = llvm::find(kArenaStorageNames, name);
  if (found == std::end(kArenaStorageNames))
    return emitError() << "has no storage '" << name << "'; expected one of "
                       << llvm::join(ArrayRef(kArenaStorageNames), ", ");
  auto storage = ArenaStorage(found - std::begin(kArenaStorageNames));
  if (asArgument && storage != ArenaStorage::Argument)
    return emitError() << "cannot combine 'as_argument' with the storage '"
                       << name << "'";
  return storage;
}

namespace {
/// Lays out the arenas of functions, from callees to callers.
class ArenaPlanner {
public:
  ArenaPlanner(PlanningContext &context,
               llvm::MapVector<Operation *, FunctionPlan> &plans)
      : context(context), options(context.options), plans(plans),
        sharing(context, plans) {}

  /// `bottomUpOrder` receives the plans.
  LogicalResult planAll(SmallVectorImpl<FunctionPlan *> &bottomUpOrder);

private:
  FunctionPlan *getCalleePlan(Operation *call);

  LogicalResult planFunction(FunctionPlan &plan);
  void addCallSlots(Frame &frame);
  DenseMap<Attribute, HeapProfile> computeProfiles(FunctionPlan &plan);
  LogicalResult planLoop(FunctionPlan &plan, Frame &frame, Arena arena,
                         const HeapProfile *profile);
  LogicalResult planBody(FunctionPlan &plan, Frame &frame, Arena arena,
                         const HeapProfile *profile);
  void planBodyOnHeap(FunctionPlan &plan, Frame &frame, Arena arena,
                      HeapProfile profile, int64_t limit);
  void addHeapArenas(FunctionPlan &plan, Arena arena,
                     const HeapProfile &profile, int64_t limit);
  FailureOr<ArenaStorage> chooseStorage(FunctionOpInterface function,
                                        const Arena &arena);
  LogicalResult layOut(Arena &arena);

  PlanningContext &context;
  const PlanMemoryOptions &options;
  llvm::MapVector<Operation *, FunctionPlan> &plans;
  ArenaSharing sharing;
};
} // namespace

FunctionPlan *ArenaPlanner::getCalleePlan(Operation *call) {
  auto found =
      plans.find(context.effects.resolveCallee(cast<CallOpInterface>(call)));
  return found == plans.end() ? nullptr : &found->second;
}

void ArenaPlanner::addCallSlots(Frame &frame) {
  for (Slot slot : frame.calls) {
    FunctionPlan *callee = getCalleePlan(slot.op);
    if (!callee || !sharing.isPlannable(slot.op) ||
        sharing.isInRecursion(slot.op, callee->function))
      continue;
    for (Arena *arena : callee->argumentArenas) {
      if (sharing.mayBeSharedByThreads(arena->memorySpace, getScope(slot.op)))
        continue;
      slot.nested = arena;
      slot.alignment = arena->alignment;
      slot.bytes = context.sizes.getBytesAtCall(slot.op, arena->bytes);
      if (StringRef cause = context.checkSize(slot); cause.empty())
        frame.slots[arena->memorySpace].push_back(slot);
      else
        context.report.addMissedRemark(
            slot.op, "this call allocates the arena of its callee: " + cause);
    }
  }
}

DenseMap<Attribute, HeapProfile>
ArenaPlanner::computeProfiles(FunctionPlan &plan) {
  LiveInterval range = {0, unsigned(plan.ops.size() - 1)};
  llvm::MapVector<Attribute, LiveBytes> bySpace;
  auto add = [&](Attribute space, LiveInterval interval, int64_t bytes) {
    bySpace.try_emplace(space, range).first->second.add(interval, bytes);
  };
  for (const HeapBuffer &buffer : plan.heapBuffers)
    add(cast<BaseMemRefType>(buffer.value.getType()).getMemorySpace(),
        buffer.interval, std::min(buffer.bytes.value_or(0), kMaxSlotBytes));
  SmallVector<LiveInterval> recursiveCalls;
  for (auto &[owner, frame] : plan.frames)
    for (const Slot &call : frame.calls)
      if (FunctionPlan *callee = getCalleePlan(call.op);
          callee && sharing.isInRecursion(call.op, callee->function))
        recursiveCalls.push_back(call.interval);
      else if (callee)
        for (auto [space, bytes] : callee->transientBytes)
          add(space, call.interval, bytes);

  DenseMap<Attribute, HeapProfile> profiles;
  for (auto &[space, liveBytes] : bySpace) {
    HeapProfile profile(liveBytes.computeSums());
    plan.transientBytes[space] = std::min(
        profile.getPeak(range) - profile.getBytesAtExit(), kMaxSlotBytes);
    // Each level of a recursion repeats what is live at its call, which so
    // decides the peak.
    for (LiveInterval call : recursiveCalls)
      liveBytes.add(call, kMaxSlotBytes << 12);
    profiles.try_emplace(space, liveBytes.computeSums());
  }
  return profiles;
}

LogicalResult ArenaPlanner::layOut(Arena &arena) {
  assignSlotOffsets(context.table, arena);
  return options.capacity && arena.bytes->isConstant()
             ? fitInCapacity(context.table, arena, *options.capacity,
                             context.report)
             : success();
}

void ArenaPlanner::addHeapArenas(FunctionPlan &plan, Arena arena,
                                 const HeapProfile &profile, int64_t limit) {
  SmallVector<SlotList, 0> groups;
  if (profile.isWithinPeak(arena.slots, getSpan(arena.slots), limit))
    groups.push_back(std::move(arena.slots));
  else
    profile.splitSlots(std::move(arena.slots), limit, groups,
                       plan.unplannedSlots);
  for (SlotList &group : groups)
    assignSlotOffsets(context.table,
                      plan.arenas.emplace_back(arena.owner, arena.memorySpace,
                                               std::move(group)));
}

LogicalResult ArenaPlanner::planLoop(FunctionPlan &plan, Frame &frame,
                                     Arena arena, const HeapProfile *profile) {
  if (profile && hasStaticSizes(arena.slots)) {
    addHeapArenas(plan, std::move(arena), *profile,
                  profile->getPeak(frame.range));
    return success();
  }
  if (failed(layOut(arena)))
    return failure();
  Arena &added = plan.arenas.emplace_back(std::move(arena));
  bool isWorkgroup = options.storage == ArenaStorage::Workgroup;
  // On the heap, only the iterations that are running hold an arena.
  if (options.storage == ArenaStorage::Heap)
    return success();
  if (isWorkgroup && isKernel(frame.owner)) {
    added.storage = ArenaStorage::Workgroup;
    return success();
  }

  SizeTable &table = context.table;
  Slot slot = frame.slotInParent;
  SmallVector<SizeExpr> tripCounts = context.sizes.getTripCounts(frame.owner);
  SizeExpr stride = table.getAligned(added.bytes, added.alignment);
  StringRef cause;
  if (Operation *kernel = findKernel(frame.owner);
      !frame.parent || (!isWorkgroup && kernel && kernel != plan.function)) {
    cause = "it may run elsewhere or later";
  } else {
    slot.bytes = tripCounts.empty() ? nullptr : stride;
    for (SizeExpr count : tripCounts)
      slot.bytes = table.getProduct(slot.bytes, count);
    cause = context.checkSize(slot);
  }
  if (!cause.empty()) {
    context.report.addMissedRemark(
        frame.owner, "the body of this op allocates its own arena: " + cause);
    return success();
  }
  added.tripCounts.assign(tripCounts);
  added.stride = stride;
  slot.nested = &added;
  slot.alignment = added.alignment;
  plan.frames[frame.parent].slots[added.memorySpace].push_back(slot);
  return success();
}

FailureOr<ArenaStorage>
ArenaPlanner::chooseStorage(FunctionOpInterface function, const Arena &arena) {
  ArenaStorage storage = options.storage;
  if (storage == ArenaStorage::Workgroup)
    return storage;
  if (arena.bytes->isConstant() && arena.bytes->constant <= options.stackLimit)
    return ArenaStorage::Stack;
  // The caller of `main` cannot be told to pass an arena.
  if (storage == ArenaStorage::Argument && function.getName() == "main" &&
      function.getNumArguments() == 0 && isExternallyCallable(function))
    storage = ArenaStorage::Global;

  if (storage == ArenaStorage::Argument) {
    if (sharing.canTakeArgument(function))
      return storage;
    if (llvm::all_of(arena.slots, [](const Slot &slot) {
          return isa<func::CallOp>(slot.op);
        }))
      return ArenaStorage::Heap;
    return context.report.emitSilenceableError(
        function, "cannot add an arena argument to a function that is no "
                  "'func.func' or is used other than by 'func.call'; choose "
                  "another storage");
  }
  if (sharing.canUseCallerArena(function, arena.memorySpace))
    return ArenaStorage::Argument;
  if (storage != ArenaStorage::Heap && !arena.bytes->isConstant()) {
    context.report.addMissedRemark(
        function, "its arena is on the heap: its size has no constant bound");
    return ArenaStorage::Heap;
  }
  if (storage == ArenaStorage::Global &&
      (sharing.needsReentrancy(function) || !canAddSymbolBeside(function))) {
    context.report.addMissedRemark(
        function, "its arena is on the heap: two calls may be active at once, "
                  "and would share a global");
    return ArenaStorage::Heap;
  }
  return storage;
}

static SmallVector<const Host *> getHosts(const FunctionPlan &plan,
                                          const Arena &arena, bool isResult) {
  SmallVector<const Host *> hosts;
  for (const Host &host : plan.hosts)
    if (!arena.memorySpace && (host.definition != 0) == isResult)
      hosts.push_back(&host);
  return hosts;
}

void ArenaPlanner::planBodyOnHeap(FunctionPlan &plan, Frame &frame, Arena arena,
                                  HeapProfile profile, int64_t limit) {
  bool mayShare = sharing.canUseCallerArena(plan.function, arena.memorySpace);
  auto tryOneArena = [&](SlotList &slots, const HeapProfile &current) {
    if (slots.empty())
      return true;
    bool isShared = mayShare && current.isWithinPeak(slots, frame.range, limit);
    if (!isShared && !current.isWithinPeak(slots, getSpan(slots), limit))
      return false;
    assignSlotOffsets(context.table,
                      plan.arenas.emplace_back(arena.owner, arena.memorySpace,
                                               std::move(slots),
                                               isShared ? ArenaStorage::Argument
                                                        : ArenaStorage::Heap));
    return true;
  };
  if (tryOneArena(arena.slots, profile))
    return;
  SlotList remaining = arena.slots;
  SlotList hosted =
      moveToHosts(remaining, getHosts(plan, arena, /*isResult=*/true));
  HeapProfile withHosts = profile;
  withHosts.applyHosts(hosted);
  if (withHosts.getPeak(frame.range) <= limit &&
      tryOneArena(remaining, withHosts))
    return plan.hostedSlots.append(hosted);
  addHeapArenas(plan, std::move(arena), profile, limit);
}

LogicalResult ArenaPlanner::planBody(FunctionPlan &plan, Frame &frame,
                                     Arena arena, const HeapProfile *profile) {
  if (sharing.isRecursive(plan.function))
    context.report.addMissedRemark(
        plan.function,
        "it is recursive, so each recursive call has an arena of its own");
  SlotList hosted =
      moveToHosts(arena.slots, getHosts(plan, arena, /*isResult=*/false));
  plan.hostedSlots.append(hosted);
  if (profile && !hasStaticSizes(arena.slots)) {
    // The peak is not known. A result that overlaps the arena adds to it.
    SmallVector<const Host *> results =
        getHosts(plan, arena, /*isResult=*/true);
    llvm::erase_if(results,
                   [last = getSpan(arena.slots).last](const Host *host) {
                     return host->definition > last;
                   });
    plan.hostedSlots.append(moveToHosts(arena.slots, results));
    profile = nullptr;
  }
  if (arena.slots.empty())
    return success();
  if (profile) {
    bool isOnStack = computeLivePeak(arena.slots).bytes <= options.stackLimit;
    if (isOnStack) {
      assignSlotOffsets(context.table, arena);
      isOnStack = arena.bytes->constant <= options.stackLimit;
    }
    if (!isOnStack) {
      HeapProfile withHosts = *profile;
      withHosts.applyHosts(hosted);
      planBodyOnHeap(plan, frame, std::move(arena), std::move(withHosts),
                     profile->getPeak(frame.range));
      return success();
    }
  }
  if (failed(layOut(arena)))
    return failure();
  FailureOr<ArenaStorage> storage = chooseStorage(plan.function, arena);
  if (succeeded(storage))
    plan.arenas.emplace_back(std::move(arena)).storage = *storage;
  return storage;
}

LogicalResult ArenaPlanner::planFunction(FunctionPlan &plan) {
  DenseMap<Attribute, HeapProfile> profiles;
  if (context.maySplitArenas())
    profiles = computeProfiles(plan);
  auto frames = llvm::to_vector(
      llvm::make_pointer_range(llvm::make_second_range(plan.frames)));
  // A frame ends after those in it.
  std::ranges::sort(frames, {}, [](Frame *frame) { return frame->range.last; });
  for (Frame *frame : frames) {
    addCallSlots(*frame);
    for (auto &[space, slots] : frame->slots) {
      Arena arena{frame->owner, space, std::move(slots)};
      auto found = profiles.find(space);
      const HeapProfile *profile =
          found == profiles.end() ? nullptr : &found->second;
      if (failed(frame->owner == plan.function
                     ? planBody(plan, *frame, std::move(arena), profile)
                     : planLoop(plan, *frame, std::move(arena), profile)))
        return failure();
    }
  }
  for (Arena &arena : plan.arenas) {
    // Only a caller can check a dynamic size.
    if (options.capacity && !arena.bytes->isConstant() && !arena.stride &&
        !(arena.storage == ArenaStorage::Argument &&
          sharing.canUseCallerArena(plan.function, arena.memorySpace)))
      context.unboundedOp = llvm::find_if(arena.slots, [](const Slot &slot) {
                              return !slot.bytes->isConstant();
                            })->op;
    if (arena.storage != ArenaStorage::Argument)
      continue;
    plan.argumentArenas.push_back(&arena);
    int64_t &bytes = plan.transientBytes[arena.memorySpace];
    if (arena.bytes->isConstant())
      bytes = std::max(bytes, std::min(arena.bytes->constant, kMaxSlotBytes));
  }
  return success();
}

LogicalResult
ArenaPlanner::planAll(SmallVectorImpl<FunctionPlan *> &bottomUpOrder) {
  for (Operation *function : sharing.getBottomUpOrder()) {
    auto found = plans.find(function);
    if (found == plans.end())
      continue;
    if (!context.unboundedOp && failed(planFunction(found->second)))
      return failure();
    bottomUpOrder.push_back(&found->second);
  }
  if (context.unboundedOp)
    return context.report.emitSilenceableError(
        context.unboundedOp,
        "cannot check a capacity of " + Twine(*options.capacity) +
            " bytes: a size is too large, or has no constant bound; state one "
            "with '" +
            kUpperBoundAttrName + "'");
  return success();
}

LogicalResult hone::planMemory(Rewriter &rewriter, const Targets &targets,
                               const PlanMemoryOptions &options, Report &report,
                               SmallVectorImpl<Operation *> &arenas) {
  PlanningContext context(targets, options, report);
  DenseSet<Operation *> candidates = findCandidates(context);
  if (candidates.empty())
    return success();
  llvm::MapVector<Operation *, FunctionPlan> plans;
  SmallVector<Operation *> functions = targets.getScopes();
  llvm::erase_if(functions, [](Operation *scope) {
    auto function = dyn_cast<FunctionOpInterface>(scope);
    return !function || function.isExternal();
  });
  for (Operation *function : functions)
    plans[function];
  BufferFunctionSummaries::analyze(functions, [&](BufferAnalysis &analysis) {
    collectSlots(context, analysis, candidates,
                 plans[analysis.origins.getScope()]);
    return false;
  });

  SmallVector<FunctionPlan *> order;
  if (failed(ArenaPlanner(context, plans).planAll(order)))
    return failure();
  std::ranges::reverse(order);
  DenseMap<Operation *, SmallVector<Operation *, 1>> arenaOps;
  applyPlans(rewriter, context, order, arenaOps);
  for (Operation *function : functions)
    arenas.append(arenaOps[function]);
  return success();
}
