//===- PrepareTensors.cpp - Makes tensor IR bufferizable ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/PrepareTensors.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Transforms/FoldDataMovement/OperandFold.h"
#include "Transforms/PrepareTensors/BufferUpdates.h"
#include "Transforms/PrepareTensors/ConcatOfSlices.h"
#include "Transforms/PrepareTensors/DestinationStyle.h"
#include "Transforms/PrepareTensors/LoopInits.h"
#include "Transforms/PrepareTensors/RepeatedResults.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::hone;

/// Folds an op whose folder can make a copy or a temporary go away.
static void fold(Rewriter &rewriter, Operation *op) {
  // Folding a view of a constant would duplicate its data.
  if (!isa<tensor::ExtractOp, tensor::DimOp>(op) &&
      llvm::any_of(op->getOperands(), [](Value operand) {
        return isTensor(operand) && matchPattern(operand, m_Constant()) &&
               !getSplatValue(operand.getDefiningOp());
      }))
    return;
  SmallVector<Value> results;
  if (succeeded(rewriter.tryFold(op, results)) && !results.empty())
    rewriter.replaceOp(op, results);
}

/// Asks the destination of an op for its size, so that a result is not computed
/// only to be measured.
static void foldSize(Rewriter &rewriter, tensor::DimOp dim) {
  Value source = dim.getSource();
  if (std::optional<int64_t> index = dim.getConstantIndex())
    if (OpFoldResult size = findDimensionSize(source, *index))
      return rewriter.replaceOp(
          dim, getValueOrCreateConstantIndexOp(rewriter, dim.getLoc(), size));
  if (source != dim.getSource())
    rewriter.modifyOpInPlace(dim, [&] { dim.getSourceMutable().set(source); });
  fold(rewriter, dim);
}

/// Replaces the negative amounts of `pad` by a slice of its source, unless they
/// exceed it.
static void cropSource(Rewriter &rewriter, tensor::PadOp pad) {
  SmallVector<OpFoldResult> low = pad.getMixedLowPad(),
                            high = pad.getMixedHighPad(), offsets, sizes;
  auto takeCrop = [&](OpFoldResult &amount) {
    int64_t crop =
        -std::min<int64_t>(getConstantIntValue(amount).value_or(0), 0);
    if (crop)
      amount = rewriter.getIndexAttr(0);
    return crop;
  };
  SmallVector<int64_t> crops;
  for (auto [before, after, size] :
       llvm::zip_equal(low, high, pad.getSourceType().getShape())) {
    int64_t offset = takeCrop(before);
    offsets.push_back(rewriter.getIndexAttr(offset));
    crops.push_back(offset + takeCrop(after));
    if (ShapedType::isStatic(size) && crops.back() > size)
      return;
  }
  Location loc = pad.getLoc();
  for (auto [dimension, crop] : llvm::enumerate(crops)) {
    offsets[dimension] =
        legalizeSliceOffset(rewriter, loc, offsets[dimension],
                            pad.getSourceType().getDimSize(dimension));
    sizes.push_back(affine::makeComposedFoldedAffineApply(
        rewriter, loc, rewriter.getAffineSymbolExpr(0) - crop,
        tensor::getMixedSize(rewriter, loc, pad.getSource(), dimension)));
  }
  Value slice = tensor::ExtractSliceOp::create(
      rewriter, loc, pad.getSource(), offsets, sizes,
      SmallVector<OpFoldResult>(sizes.size(), rewriter.getIndexAttr(1)));
  auto cropped = tensor::PadOp::create(rewriter, loc, pad.getType(), slice, low,
                                       high, pad.getNofold());
  cropped->setDiscardableAttrs(pad->getDiscardableAttrDictionary());
  cropped.getRegion().takeBody(pad.getRegion());
  rewriter.replaceOp(pad, cropped);
}

/// Gives distant users of one `tensor.empty` each their own. CSE joins them,
/// and the one buffer would then be unused in between.
static void rematerializeEmptyOps(Rewriter &rewriter, Block &block) {
  constexpr unsigned kMaxUseDistance = 8;
  struct Latest {
    Value empty;
    unsigned index;
  };
  DenseMap<Value, Latest> latestOf;
  unsigned index = 0;
  for (Operation &op : block) {
    if (!isa<DestinationStyleOpInterface, LoopLikeOpInterface>(op))
      continue;
    ++index;
    for (OpOperand &operand : op.getOpOperands()) {
      auto empty = operand.get().getDefiningOp<tensor::EmptyOp>();
      // A tile of it may be on its way back in.
      if (!empty || empty->getBlock() != &block || getInsertion(&op))
        continue;
      Latest &latest =
          latestOf.try_emplace(empty, Latest{empty, index}).first->second;
      if (index - std::exchange(latest.index, index) > kMaxUseDistance) {
        rewriter.setInsertionPoint(&op);
        latest.empty = rewriter.clone(*empty)->getResult(0);
      }
      if (latest.empty != empty)
        rewriter.modifyOpInPlace(&op, [&] { operand.set(latest.empty); });
    }
  }
}

LogicalResult hone::prepareTensors(Rewriter &rewriter, const Targets &targets,
                                   Report &report) {
  SmallVector<Operation *> ops, matmuls;
  SmallVector<LoopLikeOpInterface> loops;
  SmallVector<bufferization::ToBufferOp> updates;
  SetVector<Block *> blocksWithSharedEmptyOps;
  targets.walk([&](Operation *op) {
    if (isa<bufferization::ToBufferOp>(op) &&
        targets.contains(op->getParentOp()))
      updates.push_back(cast<bufferization::ToBufferOp>(op));
    if (isa<tensor::EmptyOp>(op) && !op->hasOneUse() &&
        targets.contains(op->getParentOp()))
      blocksWithSharedEmptyOps.insert(op->getBlock());
    if (isa<tensor::ExtractOp, tensor::DimOp, tensor::ExtractSliceOp,
            tensor::InsertSliceOp, tensor::CastOp, tensor::GenerateOp,
            linalg::PackOp, linalg::UnPackOp, tensor::ConcatOp,
            ml_program::GlobalLoadConstOp, func::ReturnOp>(op) ||
        hasNegativePadding(op) || isElementwiseOnTensors(op))
      ops.push_back(op);
    else if (isa<linalg::MatmulOp, linalg::BatchMatmulOp>(op) &&
             llvm::any_of(op->getOperands(), [](Value operand) {
               return operand.getDefiningOp<linalg::TransposeOp>();
             }))
      matmuls.push_back(op);
    else if (op->getNumRegions() && op->getNumResults() &&
             isa<LoopLikeOpInterface>(op))
      loops.push_back(cast<LoopLikeOpInterface>(op));
  });
  IncrementalDominanceInfo order;
  for (bufferization::ToBufferOp toBuffer : updates)
    sinkBufferUpdate(rewriter, toBuffer, order, report);
  for (LoopLikeOpInterface loop : loops)
    prepareLoopInits(rewriter, loop, report);
  for (LoopLikeOpInterface loop : loops)
    separateUndefinedTiles(rewriter, loop);
  for (Operation *matmul : matmuls)
    foldTransposedOperands(rewriter, matmul, report);
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    if (auto dim = dyn_cast<tensor::DimOp>(op)) {
      foldSize(rewriter, dim);
      continue;
    }
    if (isa<tensor::ExtractOp, tensor::ExtractSliceOp, tensor::InsertSliceOp,
            tensor::CastOp>(op)) {
      fold(rewriter, op);
      continue;
    }
    if (auto pad = dyn_cast<tensor::PadOp>(op)) {
      cropSource(rewriter, pad);
      continue;
    }
    if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
      reinsertSlices(rewriter, concat, report);
      continue;
    }
    if (auto load = dyn_cast<ml_program::GlobalLoadConstOp>(op)) {
      // Only the plain load has a bufferization model.
      if (isTensor(load)) {
        auto plain = ml_program::GlobalLoadOp::create(
            rewriter, load.getLoc(), load.getType(), load.getGlobal());
        plain->setDiscardableAttrs(load->getDiscardableAttrDictionary());
        rewriter.remapHandles(load.getOperation(), plain);
        rewriter.replaceOp(load, plain);
      }
      continue;
    }
    if (auto returnOp = dyn_cast<func::ReturnOp>(op)) {
      auto function = dyn_cast<func::FuncOp>(op->getParentOp());
      if (function && isExternallyCallable(function) &&
          targets.contains(function))
        duplicateRepeatedResults(rewriter, returnOp, report);
      continue;
    }
    if (!op->getNumResults())
      continue;

    report.addPassedRemark(op, "became ops with destinations");
    lowerToDestinationStyle(rewriter, op);
  }
  for (Block *block : blocksWithSharedEmptyOps)
    rematerializeEmptyOps(rewriter, *block);
  return success();
}
