//===- CollectSlots.cpp - What may be in an arena -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferLiveIntervals.h"
#include "Analysis/Buffer/OpCosts.h"
#include "Analysis/ControlFlow/Kernels.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "Transforms/Allocations/Speculation.h"
#include "Transforms/PlanMemory/MemoryPlan.h"
#include "hone/Analysis/Signatures.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

static MemRefType getAllocatedType(Operation *allocation) {
  return cast<MemRefType>(allocation->getResult(0).getType());
}

static bool isSelectedSpace(MemRefType type, const PlanMemoryOptions &options) {
  if (options.memorySpace)
    return isInMemorySpace(type, options.memorySpace);
  // NVVM and ROCDL agree on the number.
  constexpr int64_t kWorkgroupSpaceNumber = 3;
  return options.storage != ArenaStorage::Workgroup ||
         isInMemorySpace(type, Builder(type.getContext())
                                   .getI64IntegerAttr(kWorkgroupSpaceNumber)) ||
         gpu::GPUDialect::isWorkgroupMemoryAddressSpace(type.getMemorySpace());
}

DenseSet<Operation *> planning::findCandidates(const PlanningContext &context) {
  DenseSet<Operation *> candidates;
  // An alloca in workgroup memory does not lower either.
  bool includeStack = context.options.storage == ArenaStorage::Workgroup;
  for (Operation *op : findAllocations(context.targets, includeStack))
    if (!op->getDiscardableAttr(kArenaAttrName) &&
        !(context.maySplitArenas() &&
          op->getDiscardableAttr(kUnplannedAttrName)) &&
        isSelectedSpace(getAllocatedType(op), context.options))
      candidates.insert(op);
  return candidates;
}

/// A stated alignment is all that a program may rely on, even if it is below
/// that of `malloc`.
static int64_t getRequiredAlignment(Operation *allocation) {
  auto stated = allocation->getAttrOfType<IntegerAttr>("alignment");
  if (!stated)
    return getAlignment(allocation);
  int64_t elementBytes =
      getElementSizeInBytes(getAllocatedType(allocation).getElementType(),
                            allocation)
          .value_or(1);
  return std::max<int64_t>(stated.getInt(), llvm::PowerOf2Ceil(elementBytes));
}

static bool isAlignmentObserved(Value buffer) {
  auto mayObserve = [](Operation *op) {
    return isOpaque(op) || isa<CallOpInterface>(op) ||
           op->getAttr("alignment") || op->hasTrait<OpTrait::IsTerminator>() ||
           (!isa<memref::DeallocOp, memref::DimOp>(op) &&
            (getMemoryAccesses(op).empty() || isConvergent(op)));
  };
  BufferUsers users(buffer);
  return llvm::any_of(users.users, mayObserve) ||
         llvm::any_of(llvm::drop_begin(users.values), [](Value view) {
           // A view of bytes may have elements with a greater alignment.
           return isa<memref::AssumeAlignmentOp, memref::ViewOp>(
                      view.getDefiningOp()) ||
                  getElementTypeOrSelf(view) !=
                      getElementTypeOrSelf(view.getDefiningOp()->getOperand(0));
         });
}

namespace {
class SlotCollector {
public:
  SlotCollector(PlanningContext &context, const BufferAnalysis &analysis,
                const DenseSet<Operation *> &candidates, FunctionPlan &plan)
      : context(context), analysis(analysis), origins(analysis.origins),
        candidates(candidates), plan(plan),
        intervals(origins, analysis.uses, /*extendToDealloc=*/false) {}

  void collect();

private:
  Operation *findOwner(Operation *op) const;
  Frame &getFrame(Operation *owner);
  Slot createSlot(Operation *op, LiveInterval interval, Operation *owner);
  StringRef checkLegality(BaseId base, Slot &slot);
  void collectAllocations();
  void collectCalls();
  void collectHosts();
  ProgramIndex findFirstUse(BaseId base) const;

  PlanningContext &context;
  const BufferAnalysis &analysis;
  const BufferOrigins &origins;
  const DenseSet<Operation *> &candidates;
  FunctionPlan &plan;
  BufferLiveIntervals intervals;
};
} // namespace

/// The owner of the frame that `op` runs in; null under an op that may run its
/// regions in any way.
Operation *SlotCollector::findOwner(Operation *op) const {
  while ((op = op->getParentOp()) != origins.getScope()) {
    if (op->hasTrait<OpTrait::IsIsolatedFromAbove>())
      return nullptr;
    if (isSequential(op))
      continue;
    // Each workgroup of a launch runs one iteration of a block-mapped loop.
    if (context.options.storage == ArenaStorage::Workgroup && isKernel(op) &&
        findKernel(op) != op)
      continue;
    return (isKernel(op) ||
            getControlFlowKind(op) == ControlFlowKind::ParallelLoop) &&
                   op->getNumRegions() == 1 && op->getRegion(0).hasOneBlock()
               ? op
               : nullptr;
  }
  return op;
}

Frame &SlotCollector::getFrame(Operation *innermost) {
  for (Operation *owner = innermost; owner && !plan.frames.contains(owner);) {
    Frame &frame = plan.frames[owner];
    frame.owner = owner;
    LiveInterval whole = intervals.getInterval(owner);
    frame.range = {whole.first + 1, whole.last - 1};
    if (owner == origins.getScope() || isKernel(owner))
      break;
    frame.parent = findOwner(owner);
    if (frame.parent)
      frame.slotInParent = createSlot(owner, whole, frame.parent);
    owner = frame.parent;
  }
  return plan.frames[innermost];
}

Slot SlotCollector::createSlot(Operation *op, LiveInterval interval,
                               Operation *owner) {
  Slot slot;
  slot.op = op;
  slot.interval = slot.heldInterval = interval;
  LiveInterval whole = intervals.getInterval(owner);
  // The first step in the owner starts a block, and has no op of its own.
  slot.span = {whole.first + 2, whole.last - 1};
  if (Region &body = owner->getRegion(0); body.hasOneBlock()) {
    auto getTopLevelInterval = [&](ProgramIndex point) {
      Operation *ancestor =
          body.front().findAncestorOpInBlock(*plan.ops[point]);
      return ancestor ? intervals.getInterval(ancestor) : slot.span;
    };
    slot.span = {getTopLevelInterval(interval.first).first,
                 getTopLevelInterval(interval.last).last};
  }
  // For a small static buffer, it makes no difference whether its op runs.
  if (isa<memref::AllocOp, memref::AllocaOp>(op) &&
      getSizeInBytes(getAllocatedType(op), op).value_or(INT64_MAX) <=
          kMaxSpeculatedBytes)
    return slot;
  ExecutionCondition condition;
  for (; op != origins.getScope(); op = op->getParentOp())
    if (op->getParentOp() != origins.getScope()) {
      context.speculator.addParent(op, condition);
    } else if (!op->getBlock()->isEntryBlock()) {
      condition.isUnknown = condition.isUnderBranch = true;
    } else if (context.guards.findBetween(&op->getBlock()->front(), op)) {
      condition.isUnknown = true;
    }
  slot.isConditional = !condition.isAlways();
  slot.isUnderBranch = condition.isUnderBranch;
  return slot;
}

StringRef SlotCollector::checkLegality(BaseId base, Slot &slot) {
  Operation *op = origins[base].value.getDefiningOp();
  uint8_t effects = analysis.uses.getEffects(base);
  if (StringRef cause = describeEffects(effects); !cause.empty())
    return cause;
  if (effects & BufferEffect::AssumedDistinct)
    return "a 'memref.distinct_objects' assumes that it is a separate "
           "allocation";
  if (isa<memref::AllocOp>(op) && isRetainedWithoutDealloc(effects))
    return "an external function may keep a pointer to it";
  if (!getElementSizeInBytes(getAllocatedType(op).getElementType(), op))
    return "the size of its elements is not known";
  if (!getAllocatedType(op).getLayout().isIdentity())
    return "a 'memref.view' cannot have its layout";
  if (context.options.storage == ArenaStorage::Workgroup &&
      (!findKernel(op) || !canAddSymbolBeside(plan.function)))
    return "it is not in a kernel of a module";
  if (intervals.isLiveAcrossIterations(base))
    return "it is still needed when its op runs again";
  Operation *owner = findOwner(op);
  if (!owner)
    return "an op around it may run its region elsewhere or later";
  LiveInterval interval = intervals.getInterval(base);
  if (owner != origins.getScope()) {
    LiveInterval terminator =
        intervals.getInterval(&owner->getRegion(0).front().back());
    if (!isKernel(owner) && owner->getNumResults() &&
        interval.last >= terminator.first)
      return "the terminator of its parallel loop uses it";
    if (interval.last > terminator.last)
      return "it is still needed when its op runs again";
  }
  slot = createSlot(op, interval, owner);
  slot.alignment = getRequiredAlignment(op);
  if (slot.alignment > kMaxSlotAlignment)
    return "its alignment is too large";
  slot.bytes = context.sizes.getAllocationBytes(op);
  slot.component = origins[base].component;
  slot.mayUseHost = !plan.hosts.empty() && owner == origins.getScope() &&

                    origins[base].outputs.empty() &&
                    !(effects & BufferEffect::AddressTaken);
  if (slot.mayUseHost)
    slot.isAlignmentObserved = isAlignmentObserved(origins[base].value);
  return context.checkSize(slot);
}

void SlotCollector::collectAllocations() {
  auto reject = [&](BaseId base, StringRef cause) {
    context.report.addMissedRemark(origins[base].value.getDefiningOp(),
                                   "this buffer is not in the arena: " + cause);
  };
  BitVector chosen(origins.size());
  SlotList slots(origins.size());
  for (BaseId base : llvm::seq(origins.size())) {
    if (!candidates.contains(origins[base].value.getDefiningOp()))
      continue;
    StringRef cause = checkLegality(base, slots[base]);
    chosen[base] = cause.empty();
    if (!chosen[base])
      reject(base, cause);
  }
  // A component keeps or loses its deallocs as a whole, so one decision to
  // split an arena must cover it.
  auto getArenaKey = [&](BaseId base) {
    return std::pair(findOwner(slots[base].op),
                     getAllocatedType(slots[base].op).getMemorySpace());
  };
  DenseMap<unsigned, unsigned> firstBases;
  DenseSet<unsigned> dividedComponents;
  for (BaseId base : chosen.set_bits()) {
    unsigned first =
        firstBases.try_emplace(origins[base].component, base).first->second;
    if (context.maySplitArenas() && getArenaKey(first) != getArenaKey(base))
      dividedComponents.insert(origins[base].component);
  }
  for (BaseId base : chosen.set_bits())
    if (dividedComponents.contains(origins[base].component)) {
      chosen.reset(base);
      reject(base, "one value may be either it or a buffer of another arena");
    }
  SetVector<Operation *> deallocs;
  collectDeallocs(analysis, chosen, reject, deallocs);
  for (Operation *dealloc : deallocs)
    plan.deallocs.emplace_back(
        dealloc,
        origins[*origins.findBaseBuffer(dealloc->getOperand(0))].component);

  // Equal spans keep the buffers that may share a dealloc in one arena.
  DenseMap<unsigned, LiveInterval> spans;
  if (context.maySplitArenas()) {
    BufferLiveIntervals held(origins, analysis.uses, /*extendToDealloc=*/true);
    plan.heapBuffers = getHeapBuffers(analysis, held);
    for (HeapBuffer &buffer : plan.heapBuffers)
      if (BaseId base = *origins.findBaseBuffer(buffer.value);
          chosen[base] && slots[base].bytes->isConstant())
        buffer.bytes = slots[base].bytes->constant;
    for (BaseId base : chosen.set_bits()) {
      slots[base].heldInterval = held.getInterval(base);
      spans[origins[base].component].add(slots[base].span);
    }
    for (BaseId base : chosen.set_bits())
      slots[base].span = spans[origins[base].component];
  }
  for (BaseId base : chosen.set_bits()) {
    Operation *op = slots[base].op;
    getFrame(findOwner(op))
        .slots[getAllocatedType(op).getMemorySpace()]
        .push_back(slots[base]);
  }
}

void SlotCollector::collectCalls() {
  for (ProgramIndex point : llvm::seq<ProgramIndex>(2, plan.ops.size())) {
    auto call = dyn_cast<func::CallOp>(plan.ops[point]);
    if (!call || !context.targets.contains(call))
      continue;
    FunctionOpInterface callee = context.effects.resolveCallee(call);
    if (Operation *owner = findOwner(call);
        owner && callee && !callee.isExternal())
      getFrame(owner).calls.push_back(createSlot(call, {point, point}, owner));
  }
}

ProgramIndex SlotCollector::findFirstUse(BaseId base) const {
  const ProgramOrder &order = intervals.getOrder();
  ProgramIndex firstUse = order.size() - 2;
  for (BufferUses::Use use : analysis.uses[base]) {
    bool isView = use.op->getNumResults() == 1 &&
                  isa<ViewLikeOpInterface>(use.op) &&
                  isMemoryEffectFree(use.op) &&
                  origins.findBaseBuffer(use.op->getResult(0)) == base;
    if (use.kind == BufferUses::Access &&
        (isView || isa<memref::DimOp>(use.op)))
      continue;
    ProgramIndex point = intervals.getInterval(use.op).first;
    const ProgramOrder::Loop *loop = order.getOutermostLoopAfter(point, 0);
    firstUse = std::min(firstUse, loop ? loop->start : point);
  }
  return firstUse;
}

void SlotCollector::collectHosts() {
  FunctionOpInterface function = plan.function;
  // Several threads may run the function on one destination.
  if (isInDeviceCode(&function.front().front()))
    return;
  for (BaseId base : llvm::seq(origins.size())) {
    Value buffer = origins[base].value;
    auto type = dyn_cast<MemRefType>(buffer.getType());
    if (!type || !type.getLayout().isIdentity() || type.getMemorySpace())
      continue;
    Operation *op = buffer.getDefiningOp();
    bool isDestination = bool(getArgumentAttr(buffer, kResultAttrName));
    bool isResult = context.maySplitArenas() && candidates.contains(op) &&
                    (analysis.uses.getEffects(base) & BufferEffect::Returned) &&
                    op->getParentOp() == function &&
                    function.getFunctionBody().hasOneBlock();
    if (!isDestination && !isResult)
      continue;
    SmallVector<SizeExpr, 2> dynamicSizes;
    SizeExpr bytes = context.sizes.getExactBytes(buffer, dynamicSizes);
    if (bytes && hasCoefficientsWithin(bytes, kMaxSlotBytes))
      plan.hosts.push_back(
          {buffer, bytes, dynamicSizes, op ? getRequiredAlignment(op) : 1,
           findFirstUse(base), op ? intervals.getInterval(op).first : 0});
  }
}

void SlotCollector::collect() {
  plan.function = cast<FunctionOpInterface>(origins.getScope());
  plan.returns = getReturns(origins);
  for (ProgramIndex point : llvm::seq(intervals.getOrder().size()))
    plan.ops.push_back(intervals.getOrder()[point].op);
  collectHosts();
  collectAllocations();
  if (context.options.storage != ArenaStorage::Workgroup)
    collectCalls();
}

void planning::collectSlots(PlanningContext &context,
                            const BufferAnalysis &analysis,
                            const DenseSet<Operation *> &candidates,
                            FunctionPlan &plan) {
  SlotCollector(context, analysis, candidates, plan).collect();
}
