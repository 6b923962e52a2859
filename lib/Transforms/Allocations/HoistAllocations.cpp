//===- HoistAllocations.cpp - Allocating once for a loop ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/Buffer/BufferLiveIntervals.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "Transforms/Allocations/Speculation.h"
#include "hone/Transforms/Allocations.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace mlir::hone;

namespace {

struct Hoist {
  /// A `memref.alloc` or a `memref.alloca`.
  Operation *allocation;
  /// The outermost loop to leave.
  Operation *loop = nullptr;
  std::optional<SizeBound> sizeBound = std::nullopt;
  /// The loops that must have an iteration for the size to be other than zero.
  SmallVector<Operation *, 2> guardingLoops = {};
  SmallVector<Operation *, 1> deallocs = {};
  StringRef blocker = {};
};

/// The outermost loop that an op will have left after the hoists planned so
/// far.
using PlannedLoops = DenseMap<Operation *, Operation *>;
} // namespace

/// How many ops back a size is followed.
static constexpr unsigned kMaxDepth = 4;

static bool isDefinedIn(Value value, Operation *op) {
  return op->isAncestor(value.getParentRegion()->getParentOp());
}

static bool isHoistedOutOf(Value value, Operation *loop,
                           const PlannedLoops &plannedLoops) {
  Operation *planned = plannedLoops.lookup(value.getDefiningOp());
  return !isDefinedIn(value, loop) || (planned && planned->isAncestor(loop));
}

static void recordPlannedLoop(ValueRange values, Operation *loop,
                              PlannedLoops &plannedLoops) {
  for (Value value : values)
    if (!isHoistedOutOf(value, loop, plannedLoops)) {
      plannedLoops[value.getDefiningOp()] = loop;
      recordPlannedLoop(value.getDefiningOp()->getOperands(), loop,
                        plannedLoops);
    }
}

/// Whether `value` is there before `loop`, or could be computed there.
static bool isInvariant(Value value, Operation *loop,
                        const PlannedLoops &plannedLoops, unsigned depth = 0) {
  if (isHoistedOutOf(value, loop, plannedLoops))
    return true;
  Operation *op = value.getDefiningOp();
  return op && depth < kMaxDepth && !op->getNumRegions() &&
         isSafeToSpeculate(op) &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) {
               return isInvariant(operand, loop, plannedLoops, depth + 1);
             });
}

static void moveInvariants(Rewriter &rewriter, ValueRange values,
                           Operation *loop) {
  for (Value value : values)
    if (isDefinedIn(value, loop)) {
      moveInvariants(rewriter, value.getDefiningOp()->getOperands(), loop);
      rewriter.moveOpBefore(value.getDefiningOp(), loop);
    }
}

/// Collects the deallocs of the buffer, or says why it cannot be reused.
static StringRef checkLegality(const BufferAnalysis &analysis, BaseId base,
                               Hoist &hoist) {
  uint8_t effects = analysis.uses.getEffects(base);
  if (effects & (BufferEffect::Escapes | BufferEffect::Reallocated))
    return describeEffects(effects);
  if (!(effects & (BufferEffect::Freed | BufferEffect::FreedIfOwned)))
    return "";
  for (BufferUses::Use use : analysis.uses[base]) {
    if (isa<memref::DeallocOp>(use.op) && use.kind == BufferUses::Free)
      hoist.deallocs.push_back(use.op);
    else if (use.kind != BufferUses::Access)
      return "it is freed through another value";
  }
  return "";
}

namespace {
/// Plans the hoists of one scope.
class HoistPlanner {
public:
  HoistPlanner(const BufferAnalysis &analysis, const Targets &targets,
               PlannedLoops &plannedLoops)
      : analysis(analysis),
        intervals(analysis.origins, analysis.uses, /*extendToDealloc=*/false),
        targets(targets), plannedLoops(plannedLoops) {}

  Hoist plan(BaseId base);

private:
  StringRef checkLifetime(BaseId base, Operation *parent);
  StringRef checkSize(const ExecutionCondition &condition, Hoist &hoist);

  const BufferAnalysis &analysis;
  BufferLiveIntervals intervals;
  const Targets &targets;
  PlannedLoops &plannedLoops;
  AllocationSpeculator speculator{analysis.calls.getTransitiveEffects()};
};
} // namespace

/// Says why the iterations of `parent` cannot share the buffer, if they cannot.
StringRef HoistPlanner::checkLifetime(BaseId base, Operation *parent) {
  if (!isSequential(parent))
    return "the op around it may run its region in parallel";
  const BufferOrigins::BaseBuffer &buffer = analysis.origins[base];
  if (buffer.kind == BufferOrigins::Stack && isa<memref::AllocaScopeOp>(parent))
    return "the 'memref.alloca_scope' around it frees it";
  if (!intervals.isLiveAcrossIterations(base) &&
      (buffer.outputs.empty() || !isa<LoopLikeOpInterface>(parent) ||
       // It may leave through the condition, after which no iteration follows.
       getControlFlowKind(parent) == ControlFlowKind::WhileLoop ||
       intervals.getInterval(base).last + 1 <
           intervals.getInterval(parent).last))
    return "";
  return buffer.outputs.empty()
             ? "other threads may still use it, since no barrier follows its "
               "last use"
             : "it is still needed after the iteration that allocates it";
}

/// Finds the size to allocate before `hoist.loop`, or says why none is safe.
StringRef HoistPlanner::checkSize(const ExecutionCondition &condition,
                                  Hoist &hoist) {
  Operation *allocation = hoist.allocation;
  auto isInvariantValue = [&](Value value) {
    return isInvariant(value, hoist.loop, plannedLoops);
  };
  auto isKnown = [&](Value size) {
    return !condition.isUnderBranch && isInvariantValue(size);
  };
  if (!llvm::all_of(allocation->getOperands(), isKnown)) {
    if (!(hoist.sizeBound = computeSizeBound(allocation, isKnown)))
      return "its size is not known before the loop";
    if (hoist.sizeBound->bytes > (isa<memref::AllocaOp>(allocation)
                                      ? kMaxConditionalBytes
                                      : kMaxSpeculatedBytes))
      return "the upper bound of its size is too large to allocate";
  }

  AllocationSpeculator::Decision decision = speculator.decide(
      allocation,
      hoist.sizeBound ? hoist.sizeBound->bytes : getStaticBytes(allocation),
      hoist.sizeBound ? ValueRange(hoist.sizeBound->sizes)
                      : allocation->getOperands(),
      hoist.loop, condition);
  if (decision == AllocationSpeculator::Safe)
    return "";
  // A static size can only be guarded as the size of a byte array.
  if (!hoist.sizeBound && !allocation->getNumOperands())
    hoist.sizeBound = computeSizeBound(allocation, isKnown);
  bool canGuard =
      decision == AllocationSpeculator::NeedsZeroTripGuard &&
      (hoist.sizeBound || cast<MemRefType>(allocation->getResult(0).getType())
                              .getLayout()
                              .isIdentity()) &&
      (hoist.sizeBound || allocation->getNumOperands()) &&
      llvm::all_of(condition.loops, [&](Operation *loop) {
        return llvm::all_of(getBoundOperands(loop), isInvariantValue) &&
               (loop == hoist.loop || !hasDynamicDivisor(loop));
      });
  if (!canGuard)
    return "it may not run, and its size is too large or not known to be valid";
  hoist.guardingLoops = condition.loops;
  return "";
}

Hoist HoistPlanner::plan(BaseId base) {
  Operation *allocation = analysis.origins[base].value.getDefiningOp();
  Hoist hoist = {allocation};
  StringRef blocker = checkLegality(analysis, base, hoist);
  bool isNamed = !targets.contains(allocation->getParentOp());
  Operation *function = getScope(allocation);
  ExecutionCondition condition;
  for (Operation *op = allocation; blocker.empty(); op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (parent == function || !(isNamed || targets.contains(parent)))
      break;
    if (!(blocker = checkLifetime(base, parent)).empty())
      break;
    speculator.addParent(op, condition);
    if (!isa<LoopLikeOpInterface>(parent))
      continue;
    Hoist farther = {
        .allocation = allocation, .loop = parent, .deallocs = hoist.deallocs};
    if ((blocker = checkSize(condition, farther)).empty())
      hoist = std::move(farther);
  }
  hoist.blocker = blocker;

  for (Operation *loop : hoist.guardingLoops)
    recordPlannedLoop(getBoundOperands(loop), hoist.loop, plannedLoops);
  if (hoist.sizeBound)
    recordPlannedLoop(hoist.sizeBound->sizes, hoist.loop, plannedLoops);
  else if (hoist.loop)
    recordPlannedLoop(allocation->getResults(), hoist.loop, plannedLoops);
  return hoist;
}

static OpFoldResult createSize(Rewriter &rewriter, Location loc,
                               const SizeBound &sizeBound) {
  OpFoldResult product = rewriter.getIndexAttr(sizeBound.bytes);
  for (Value size : sizeBound.sizes)
    product = rewriter.createOrFold<arith::MulIOp>(
        loc, size, getValueOrCreateConstantIndexOp(rewriter, loc, product));
  return product;
}

/// Allocates the bytes of `hoist.sizeBound`, and makes the old allocation a
/// view.
static Operation *replaceByView(Rewriter &rewriter, Hoist &hoist) {
  Operation *allocation = hoist.allocation;
  Location loc = allocation->getLoc();
  auto type = cast<MemRefType>(allocation->getResult(0).getType());
  OpFoldResult size = createSize(rewriter, loc, *hoist.sizeBound);
  if (!hoist.guardingLoops.empty()) {
    Value guarded = getValueOrCreateConstantIndexOp(rewriter, loc, size);
    guardSizes(rewriter, loc, hoist.guardingLoops, guarded);
    size = guarded;
  }
  Operation *bytes =
      BufferBuilder(rewriter, loc, getAlignment(allocation))
          .allocateFlat(size, rewriter.getI8Type(), type.getMemorySpace(),
                        isa<memref::AllocOp>(allocation) ? BufferBuilder::Heap
                                                         : BufferBuilder::Stack)
          .getDefiningOp();
  bytes->setDiscardableAttrs(allocation->getDiscardableAttrDictionary());
  rewriter.remapHandles(allocation, bytes);
  replaceWithView(rewriter, allocation, bytes->getResult(0));
  return bytes;
}

static Operation *applyHoist(Rewriter &rewriter, Hoist &hoist) {
  Operation *allocation = hoist.allocation;
  Location loc = allocation->getLoc();
  for (Operation *deallocOp : hoist.deallocs)
    rewriter.eraseOp(deallocOp);
  for (Operation *loop : hoist.guardingLoops)
    moveInvariants(rewriter, getBoundOperands(loop), hoist.loop);
  moveInvariants(rewriter,
                 hoist.sizeBound ? ValueRange(hoist.sizeBound->sizes)
                                 : allocation->getOperands(),
                 hoist.loop);
  if (hoist.sizeBound) {
    rewriter.setInsertionPoint(hoist.loop);
    allocation = replaceByView(rewriter, hoist);
  } else {
    rewriter.moveOpBefore(allocation, hoist.loop);
    if (!hoist.guardingLoops.empty())
      guardAllocation(rewriter, allocation, hoist.guardingLoops);
  }
  rewriter.setInsertionPointAfter(hoist.loop);
  if (!hoist.deallocs.empty())
    BufferBuilder(rewriter, loc).deallocate(allocation->getResult(0));
  return allocation;
}

LogicalResult hone::hoistAllocations(Rewriter &rewriter, const Targets &targets,
                                     Report &report,
                                     SmallVectorImpl<Operation *> &hoisted) {
  SmallVector<Operation *> allocations =
      findAllocations(targets, /*includeStack=*/true);
  foldCarriedSizes(rewriter, allocations);
  DenseSet<Operation *> candidates(allocations.begin(), allocations.end());
  SmallVector<Hoist, 0> hoists;
  PlannedLoops plannedLoops;
  BufferFunctionSummaries::analyze(
      getScopesWithLoops(targets, allocations), [&](BufferAnalysis &analysis) {
        HoistPlanner planner(analysis, targets, plannedLoops);
        for (BaseId base : llvm::seq(analysis.origins.size())) {
          Operation *op = analysis.origins[base].value.getDefiningOp();
          if (candidates.contains(op) &&
              op->getParentOfType<LoopLikeOpInterface>())
            hoists.push_back(planner.plan(base));
        }
        return false;
      });
  for (Hoist &hoist : hoists) {
    Operation *allocation = hoist.allocation;
    if (hoist.loop) {
      allocation = hoisted.emplace_back(applyHoist(rewriter, hoist));
      report.addPassedRemark(allocation, "hoisted out of a loop");
    }
    if (!hoist.blocker.empty() &&
        allocation->getParentOfType<LoopLikeOpInterface>())
      report.addMissedRemark(
          allocation,
          "this allocation is not hoisted out of its loop: " + hoist.blocker);
  }
  return success();
}
