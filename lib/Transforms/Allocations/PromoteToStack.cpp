//===- PromoteToStack.cpp - Small buffers on the stack --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferLiveIntervals.h"
#include "Analysis/ControlFlow/ModuleCache.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "Transforms/Allocations/Speculation.h"
#include "Transforms/Allocations/StackUsage.h"
#include "hone/Transforms/Allocations.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
struct Promotion {
  memref::AllocOp allocation;
  /// The function or the parallel loop at whose start it goes.
  Operation *frame = nullptr;
  int64_t bytes = 0;
  unsigned loopDepth = 0;
};

/// Promotions that share deallocs, and are made together or not at all.
struct PromotionGroup {
  SmallVector<Promotion, 1> promotions;
  SetVector<Operation *> deallocs;
  int64_t bytes = 0;
  unsigned loopDepth = 0;
};
} // namespace

/// Fills in `promotion`, or says why its buffer must stay on the heap.
static StringRef checkLegality(const BufferAnalysis &analysis,
                               const BufferLiveIntervals &intervals,
                               BaseId base,
                               const PromoteToStackOptions &options,
                               Promotion &promotion) {
  memref::AllocOp allocation = promotion.allocation;
  uint8_t effects = analysis.uses.getEffects(base);
  if (StringRef cause = describeEffects(effects); !cause.empty())
    return cause;
  if (isRetainedWithoutDealloc(effects))
    return "an external function may keep a pointer to it";
  if (allocation.getType().getMemorySpace() || isInDeviceCode(allocation))
    return "it is in another memory space, or in device code";
  std::optional<SizeBound> bound =
      computeSizeBound(allocation, [](Value) { return false; });
  if (!bound || bound->bytes > options.maxBufferBytes)
    return "its size has no bound within max_buffer_bytes";
  if (intervals.isLiveAcrossIterations(base))
    return "it is still needed when its op runs again";
  promotion.bytes = llvm::alignTo(bound->bytes, getAlignment(allocation));
  Operation *function = getScope(allocation);
  for (Operation *op = allocation->getParentOp(); op != function;
       op = op->getParentOp()) {
    promotion.loopDepth += isa<LoopLikeOpInterface>(op);
    if (isSequential(op))
      continue;
    if (getControlFlowKind(op) != ControlFlowKind::ParallelLoop ||
        op->hasAttr("mapping"))
      return "an op around it may run its region elsewhere or later";
    if (promotion.frame)
      continue;
    if (analysis.origins.getScope()->isAncestor(op) &&
        intervals.getInterval(base).last >=
            intervals.getInterval(&op->getRegion(0).front().back()).first)
      return "the terminator of its parallel loop uses it";
    promotion.frame = op;
  }
  promotion.frame = promotion.frame ? promotion.frame : function;
  return "";
}

static void reportHeapBuffer(Report &report, Operation *allocation,
                             StringRef cause) {
  report.addMissedRemark(allocation,
                         "this buffer remains on the heap: " + cause);
}

static SmallVector<PromotionGroup, 0>
planScope(const BufferAnalysis &analysis,
          const DenseSet<Operation *> &candidates,
          const PromoteToStackOptions &options, Report &report) {
  const BufferOrigins &origins = analysis.origins;
  BufferLiveIntervals intervals(origins, analysis.uses,
                                /*extendToDealloc=*/false);
  auto reject = [&](BaseId base, StringRef cause) {
    reportHeapBuffer(report, origins[base].value.getDefiningOp(), cause);
  };
  BitVector chosen(origins.size());
  DenseMap<BaseId, Promotion> promotions;
  for (BaseId base : llvm::seq(origins.size())) {
    if (!candidates.contains(origins[base].value.getDefiningOp()))
      continue;
    Promotion &promotion = promotions[base] = {
        origins[base].value.getDefiningOp<memref::AllocOp>()};
    StringRef cause =
        checkLegality(analysis, intervals, base, options, promotion);
    chosen[base] = cause.empty();
    if (!chosen[base])
      reject(base, cause);
  }
  SetVector<Operation *> deallocs;
  collectDeallocs(analysis, chosen, reject, deallocs);

  llvm::MapVector<ComponentId, PromotionGroup> groups;
  for (BaseId base : chosen.set_bits()) {
    PromotionGroup &group = groups[origins[base].component];
    group.promotions.push_back(promotions[base]);
    group.bytes += promotions[base].bytes;
    group.loopDepth = std::max(group.loopDepth, promotions[base].loopDepth);
  }
  for (Operation *dealloc : deallocs)
    groups[origins[*origins.findBaseBuffer(dealloc->getOperand(0))].component]
        .deallocs.insert(dealloc);
  return llvm::to_vector<0>(llvm::make_second_range(groups));
}

/// Frees the allocas of each iteration of `loop` at its end. The lowerings of
/// parallel loops do not, and `memref.alloca_scope` cannot contain branches.
static Operation *restoreStackInEachIteration(Rewriter &rewriter,
                                              Operation *loop) {
  Block &body = loop->getRegion(0).front();
  if (isa<LLVM::StackSaveOp>(body.front()))
    return &body.front();
  rewriter.setInsertionPointToStart(&body);
  auto save = LLVM::StackSaveOp::create(
      rewriter, loop->getLoc(), LLVM::LLVMPointerType::get(loop->getContext()));
  rewriter.setInsertionPoint(body.getTerminator());
  LLVM::StackRestoreOp::create(rewriter, loop->getLoc(), save);
  return save;
}

static Operation *applyPromotion(Rewriter &rewriter, Promotion promotion) {
  memref::AllocOp allocation = promotion.allocation;
  MemRefType type = allocation.getType();
  foldDimUsers(rewriter, allocation);
  if (isa<FunctionOpInterface>(promotion.frame))
    rewriter.setInsertionPointToStart(&promotion.frame->getRegion(0).front());
  else
    rewriter.setInsertionPointAfter(
        restoreStackInEachIteration(rewriter, promotion.frame));
  BufferBuilder builder(rewriter, allocation.getLoc(),
                        getAlignment(allocation));
  Operation *alloca =
      (type.hasStaticShape()
           ? builder.allocate(type, {}, BufferBuilder::Stack)
           : builder.allocateFlat(rewriter.getIndexAttr(promotion.bytes),
                                  rewriter.getI8Type(), nullptr,
                                  BufferBuilder::Stack))
          .getDefiningOp();
  alloca->setDiscardableAttrs(allocation->getDiscardableAttrDictionary());
  rewriter.remapHandles(allocation.getOperation(), alloca);
  if (type.hasStaticShape())
    rewriter.replaceOp(allocation, alloca);
  else
    replaceWithView(rewriter, allocation, alloca->getResult(0));
  return alloca;
}

LogicalResult hone::promoteToStack(Rewriter &rewriter, const Targets &targets,
                                   const PromoteToStackOptions &options,
                                   Report &report,
                                   SmallVectorImpl<Operation *> &allocas) {
  SmallVector<Operation *> allocations = findAllocations(targets);
  DenseSet<Operation *> candidates(llvm::from_range, allocations);
  DenseMap<Operation *, SmallVector<PromotionGroup, 0>> plans;
  SetVector<Operation *> functions, scopes;
  for (Operation *allocation : allocations)
    if (isa<FunctionOpInterface>(getScope(allocation))) {
      functions.insert(getScope(allocation));
      scopes.insert(targets.getScopeOf(allocation));
    }
  BufferFunctionSummaries::analyze(
      scopes.getArrayRef(), [&](BufferAnalysis &analysis) {
        plans[getScope(analysis.origins.getScope())].append(
            planScope(analysis, candidates, options, report));
        return false;
      });

  ModuleCacheRef cache;
  auto promote = [&](Operation *function, bool isInRecursion,
                     int64_t usedBytes) {
    // Each promotion saves the same for each run of its op.
    std::ranges::stable_sort(
        plans[function], {}, [](const PromotionGroup &group) {
          return std::pair(-int(group.loopDepth), group.bytes);
        });
    int64_t addedBytes = 0;
    for (const PromotionGroup &group : plans[function]) {
      if (isInRecursion ||
          group.bytes > options.maxFrameBytes - usedBytes - addedBytes) {
        for (const Promotion &promotion : group.promotions)
          reportHeapBuffer(
              report, promotion.allocation,
              isInRecursion
                  ? "its function is recursive, or is called in a recursion"
                  : "the stack would exceed max_frame_bytes");
        continue;
      }
      addedBytes += group.bytes;
      eraseDeallocs(rewriter, group.deallocs.getArrayRef());
      for (const Promotion &promotion : group.promotions)
        report.addPassedRemark(
            allocas.emplace_back(applyPromotion(rewriter, promotion)),
            "moved to the stack");
    }
    if (functions.size() == 1 && function == functions.front())
      cache->lastStack = {function, isInRecursion, usedBytes + addedBytes};
    return addedBytes;
  };
  if (auto [function, isInRecursion, usedBytes] = cache->lastStack;
      functions.size() == 1 && function == functions.front())
    promote(function, isInRecursion, usedBytes);
  else
    StackUsage(functions.getArrayRef()).forEachFunctionBottomUp(promote);
  return success();
}
