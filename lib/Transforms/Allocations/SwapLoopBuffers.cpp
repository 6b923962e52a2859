//===- SwapLoopBuffers.cpp - Double buffering -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "Transforms/Allocations/Speculation.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "hone/Transforms/Allocations.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
struct Swap {
  memref::AllocOp allocation;
  /// The buffer of the previous iteration, if the first one may be overwritten
  /// too.
  Value reusable;
  bool needsZeroTripGuard;
};
} // namespace

/// Whether nothing but the loop that takes `init` has its buffer from then on.
static bool isLastUseByLoop(const BufferAnalysis &analysis,
                            const BufferOrigins::Input &init) {
  const BufferOrigins::BaseBuffer &base = analysis.origins[init.base];
  Operation *loop = init.operand->getOwner();
  return base.value == init.operand->get() &&
         base.value.getDefiningOp<memref::AllocOp>() &&
         analysis.aliasing.getMayAliases(init.base).empty() &&
         !analysis.aliasing.isSaturated(init.base) &&
         analysis.liveness.endsAt(init.base, loop) &&
         analysis.liveness.getState(init.base, DeallocPoint::afterOp(loop)) ==
             BufferLiveness::Dead &&
         llvm::count(loop->getOperands(), base.value) == 1;
}

/// Whether a buffer with `effects` is at most read, written and returned.
static bool isReplaceable(uint8_t effects) {
  return !(effects & ~(BufferEffect::Returned | BufferEffect::Retained));
}

/// Matches an allocation that its loop yields, and that only the next iteration
/// uses.
static std::optional<Swap> matchSwap(const BufferAnalysis &analysis,
                                     BaseId fresh,
                                     AllocationSpeculator &speculator) {
  const BufferOrigins &origins = analysis.origins;
  auto allocation = origins[fresh].value.getDefiningOp<memref::AllocOp>();
  auto loop = dyn_cast<LoopLikeOpInterface>(allocation->getParentOp());
  if (!loop || !isSequential(loop) ||
      allocation->getParentRegion() != &loop->getRegions().back() ||
      !isReplaceable(analysis.uses.getEffects(fresh)) ||
      // Other threads may still read the buffer of the previous iteration.
      (mayBeWorkgroupMemory(allocation.getType()) &&
       (isInDeviceCode(loop) ||
        analysis.calls.getTransitiveEffects().mayRunConvergentOp(loop))) ||
      !llvm::all_of(allocation->getOperands(), [&](Value size) {
        return loop.isDefinedOutsideOfLoop(size);
      }))
    return std::nullopt;

  ExecutionCondition condition;
  speculator.addParent(allocation, condition);
  AllocationSpeculator::Decision decision =
      speculator.decide(allocation, getStaticBytes(allocation),
                        allocation->getOperands(), loop, condition);
  bool needsGuard = decision == AllocationSpeculator::NeedsZeroTripGuard;
  if (decision == AllocationSpeculator::Unsafe ||
      (needsGuard && (allocation.getDynamicSizes().empty() ||
                      !allocation.getType().getLayout().isIdentity())))
    return std::nullopt;

  // Follows the buffer from argument to argument, to the end of the next
  // iteration.
  BaseId currentBuffer = fresh;
  const BufferOrigins::Input *init = nullptr;
  for (Region &region : loop->getRegions()) {
    std::optional<unsigned> next;
    for (BufferOrigins::Output output : origins[currentBuffer].outputs) {
      Value value = origins[output.base].value;
      if (value.getDefiningOp() == loop ||
          analysis.uses.isFoldedIntoInputs(output.base))
        continue;
      if (next || !isa<BlockArgument>(value) ||
          value.getParentRegion() != &region)
        return std::nullopt;
      next = output.base;
    }
    if (!next)
      return std::nullopt;
    currentBuffer = *next;
    for (const BufferOrigins::Input &input : origins[currentBuffer].inputs)
      if (input.operand->getOwner() == loop)
        init = &input;
  }
  if (!init ||
      llvm::any_of(origins[currentBuffer].outputs,
                   [&](BufferOrigins::Output output) {
                     return !analysis.uses.isFoldedIntoInputs(output.base);
                   }))
    return std::nullopt;

  // The old buffer stands in for a new one, so it must be as good as one.
  Value old = origins[currentBuffer].value;
  auto first = init->operand->get().getDefiningOp<memref::AllocOp>();
  bool isPassedWhole =
      llvm::all_of(origins[currentBuffer].inputs,
                   [&](auto &input) {
                     return input.operand->get() == origins[input.base].value;
                   }) &&
      llvm::is_contained(allocation->getBlock()->back().getOperands(),
                         allocation.getResult());
  bool isReusable =
      isPassedWhole && old.getType() == allocation.getType() && first &&
      llvm::equal(first->getOperands(), allocation->getOperands()) &&
      first.getAlignment() >= allocation.getAlignment() &&
      first->getDiscardableAttrs().empty() &&
      isReplaceable(analysis.uses.getEffects(init->base)) &&
      isLastUseByLoop(analysis, *init);
  return Swap{allocation, isReusable ? old : nullptr, needsGuard};
}

/// Carries `init` into the last region of `loop`, and returns it there.
static Value appendIterArg(Rewriter &rewriter, Operation *loop, Value init) {
  appendOperand(rewriter, loop, init);
  Value carried;
  for (Region &region : loop->getRegions()) {
    if (carried)
      appendOperand(rewriter, carried.getParentBlock()->getTerminator(),
                    carried);
    carried = region.addArgument(init.getType(), init.getLoc());
  }
  return carried;
}

/// Adds the new allocations to `created`, and their types to `resultTypes`.
static void applySwap(Rewriter &rewriter, Operation *loop, Swap swap,
                      SmallVectorImpl<Type> &resultTypes,
                      SmallVectorImpl<Operation *> &created) {
  Operation *yield = swap.allocation->getBlock()->getTerminator();
  foldDimUsers(rewriter, swap.allocation);
  auto addBuffer = [&] {
    rewriter.setInsertionPoint(loop);
    created.push_back(rewriter.clone(*swap.allocation));
    if (swap.needsZeroTripGuard)
      guardAllocation(rewriter, created.back(), loop);
    resultTypes.push_back(swap.allocation.getType());
    return appendIterArg(rewriter, loop, created.back()->getResult(0));
  };
  Value next = addBuffer();
  rewriter.remapHandles(swap.allocation.getOperation(), created.back());
  if (swap.reusable) {
    appendOperand(rewriter, yield, swap.reusable);
  } else {
    // The first iteration reads a buffer that is not the loop's to overwrite.
    appendOperand(rewriter, yield, addBuffer());
    appendOperand(rewriter, yield, next);
  }
  rewriter.replaceOp(swap.allocation, next);
}

LogicalResult hone::swapLoopBuffers(Rewriter &rewriter, const Targets &targets,
                                    Report &report,
                                    SmallVectorImpl<Operation *> &created) {
  SmallVector<Operation *> allocations = findAllocations(targets);
  foldCarriedSizes(rewriter, allocations);
  DenseSet<Operation *> candidates(allocations.begin(), allocations.end());
  llvm::MapVector<Operation *, SmallVector<Swap, 1>> swaps;
  BufferFunctionSummaries::analyze(
      getScopesWithLoops(targets, allocations), [&](BufferAnalysis &analysis) {
        AllocationSpeculator speculator{analysis.calls.getTransitiveEffects()};
        for (BaseId base : llvm::seq(analysis.origins.size())) {
          Operation *op = analysis.origins[base].value.getDefiningOp();
          if (!candidates.contains(op))
            continue;
          if (std::optional<Swap> swap = matchSwap(analysis, base, speculator))
            swaps[op->getParentOp()].push_back(*swap);
        }
        return false;
      });
  for (auto &[loop, loopSwaps] : swaps) {
    SmallVector<Type> resultTypes;
    for (Swap swap : loopSwaps) {
      report.addPassedRemark(swap.allocation,
                             "replaced by two alternating buffers");
      report.addMissedRemark(loop, [&](Remark &remark) {
        remark.message =
            "a spare buffer is carried, so that no iteration allocates";
        remark.addNote(swap.allocation.getLoc(),
                       "the allocation that it saves");
      });
      applySwap(rewriter, loop, swap, resultTypes, created);
    }
    appendResults(rewriter, loop, resultTypes);
  }
  return success();
}
