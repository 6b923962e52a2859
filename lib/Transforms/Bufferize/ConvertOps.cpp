//===- ConvertOps.cpp - Ops that compute on tensors -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Subset/Accesses.h"
#include "Transforms/Bufferize/BufferizationRewriter.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "hone/Transforms/Copies.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::hone;

LogicalResult BufferizationRewriter::convertViaInterface(ProgramIndex point) {
  Operation *op = order[point].op;
  SmallVector<unsigned, 2> nodes;
  for (Value result : op->getResults())
    nodes.push_back(isTensor(result) ? graph.getNode(result)
                                     : TensorUseDefGraph::kNoNode);
  if (!nodes.empty() && isTensor(op->getResult(0)) &&
      graph.nodes[nodes[0]].isSplat) {
    OpFoldResult element = getSplatValue(op);
    elements[nodes[0]] =
        element
            ? element
            : elements.lookup(graph.uses[*graph.getUsesAt(point).begin()].node);
  }

  SmallVector<Value, 2> results;
  Block *block = op->getBlock();
  Block::iterator after = std::next(op->getIterator());
  if (convertDirectly(point, results)) {
    for (auto [result, buffer] : llvm::zip(op->getResults(), results))
      rewriter.remapHandles(result, buffer);
    replaced.push_back(op);
  } else {
    materializeTensorOperands(point, &*rewriter.getInsertionPoint());

    if (failed(builder.callBufferize(op, results)))
      return failure();
    rewriter.setInsertionPoint(block, after);
  }
  if (auto allocation =
          promotions.test(point) && results[0]
              ? skipViews(results[0]).getDefiningOp<memref::AllocOp>()
              : nullptr)
    allocation->setAttr(kPromotedAttrName, rewriter.getUnitAttr());
  for (auto [node, buffer] : llvm::zip(nodes, results))
    if (node != TensorUseDefGraph::kNoNode)
      setBuffer(node, buffer);
  return success();
}

static Value createSubview(Rewriter &rewriter,
                           OffsetSizeAndStrideOpInterface slice, Value buffer,
                           Type tensorType) {
  auto source = cast<MemRefType>(buffer.getType());
  ArrayRef<int64_t> shape = cast<ShapedType>(tensorType).getShape();
  Location loc = slice.getLoc();
  SmallVector<OpFoldResult> offsets = slice.getMixedOffsets(),
                            sizes = slice.getMixedSizes(),
                            strides = getSubviewStrides(slice);
  // MLIR tells which unit dimensions a subview drops by comparing strides,
  // which works only if the subview leaves those as they are.
  if (shape.size() != sizes.size() && llvm::is_contained(shape, 1) &&
      !llvm::all_of(strides, isOneInteger)) {
    buffer = memref::SubViewOp::create(rewriter, loc, buffer, offsets, sizes,
                                       strides);
    source = cast<MemRefType>(buffer.getType());
    offsets.assign(sizes.size(), rewriter.getIndexAttr(0));
    strides.assign(sizes.size(), rewriter.getIndexAttr(1));
    for (auto [offset, size] : llvm::zip_equal(offsets, source.getShape()))
      offset = legalizeSliceOffset(rewriter, loc, offset, size);
  }
  return memref::SubViewOp::create(
      rewriter, loc,
      memref::SubViewOp::inferRankReducedResultType(
          shape, getStridedType(source), offsets, sizes, strides),
      buffer, offsets, sizes, strides);
}

/// The model of a concat makes invalid subviews for inputs without elements.
Value BufferizationRewriter::convertConcat(ProgramIndex point) {
  auto concat = cast<tensor::ConcatOp>(order[point].op);
  Location loc = concat.getLoc();
  auto type =
      cast<MemRefType>(builder.getOptions().getNewBufferType(concat.getType()));
  uint64_t dimension = concat.getDim();
  AffineExpr lhs, rhs;
  bindSymbols(rewriter.getContext(), lhs, rhs);
  SmallVector<Value> inputs;
  SmallVector<SmallVector<OpFoldResult>> sizes;
  SmallVector<OpFoldResult> starts = {rewriter.getIndexAttr(0)};
  for (UseId use : graph.getUsesAt(point)) {
    inputs.push_back(useBuffers[use]);
    sizes.push_back(getBufferSizes(rewriter, loc, inputs.back()));
    starts.push_back(affine::makeComposedFoldedAffineApply(
        rewriter, loc, lhs + rhs, {starts.back(), sizes.back()[dimension]}));
  }
  SmallVector<Value> dynamicSizes;
  for (uint64_t index : llvm::seq<uint64_t>(type.getRank()))
    if (type.isDynamicDim(index))
      dynamicSizes.push_back(getValueOrCreateConstantIndexOp(
          rewriter, loc,
          index == dimension ? starts.back() : sizes.front()[index]));
  Value whole = builder.allocate(loc, type, dynamicSizes);

  SmallVector<OpFoldResult> offsets(type.getRank(), rewriter.getIndexAttr(0)),
      strides(type.getRank(), rewriter.getIndexAttr(1));
  for (auto [input, inputSizes, start] : llvm::zip(inputs, sizes, starts)) {
    if (llvm::any_of(inputSizes, isZeroInteger) ||
        llvm::is_contained(type.getShape(), 0))
      continue;
    offsets[dimension] =
        legalizeSliceOffset(rewriter, loc, start, type.getDimSize(dimension));
    builder.copy(loc, input,
                 memref::SubViewOp::create(rewriter, loc, whole, offsets,
                                           inputSizes, strides));
  }
  return whole;
}

/// Whether `pad` only packs the buffer `source`. Its model would fill the
/// buffer first.
static bool isUnpadded(tensor::PadOp pad, Value source) {
  return cast<ShapedType>(source.getType()).getShape() ==
             pad.getResultType().getShape() &&
         pad.hasZeroLowPad() && pad.hasZeroHighPad() &&
         pad.getBody()->without_terminator().empty();
}

/// Converts the ops whose copies the plan can remove, and those whose models
/// take most of the time on real programs. Fails for the others.
bool BufferizationRewriter::convertDirectly(ProgramIndex point,
                                            SmallVectorImpl<Value> &results) {
  Operation *op = order[point].op;
  Location loc = op->getLoc();
  unsigned firstUse = *graph.getUsesAt(point).begin();
  auto getOwnType = [&] {
    return cast<MemRefType>(
        builder.getOptions().getNewBufferType(op->getResult(0).getType()));
  };

  if (isa<linalg::LinalgOp>(op)) {
    bool isCopy = isa<linalg::CopyOp>(op) && op->getNumResults() &&
                  graph.getUsesAt(point).size() == 2;
    if (!isRematerializedByAllUsers(op) &&
        !(isCopy && isCopyRedundant(firstUse, useBuffers[firstUse + 1])))
      rebuild(point, /*resultTypes=*/{});
    for (UseId use : graph.getUsesAt(point))
      if (graph.uses[use].writes)
        results.push_back(useBuffers[use]);
  } else if (auto empty = dyn_cast<tensor::EmptyOp>(op)) {
    results.push_back(
        builder.allocate(loc, getOwnType(), empty.getDynamicSizes()));
  } else if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op)) {
    results.push_back(
        createSubview(rewriter, slice, useBuffers[firstUse], slice.getType()));
  } else if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    results.push_back(builder.getConstant(constant));
  } else if (auto splat = dyn_cast<tensor::SplatOp>(op)) {
    results.push_back(
        builder.allocate(loc, getOwnType(), splat.getDynamicSizes()));
    if (!isRematerializedByAllUsers(op))
      createFill(rewriter, loc, splat.getInput(), results.back());
  } else if (isa<tensor::PadOp>(op) &&
             isUnpadded(cast<tensor::PadOp>(op), useBuffers[firstUse])) {
    results.push_back(builder.allocateLike(loc, useBuffers[firstUse]));
    builder.copy(loc, useBuffers[firstUse], results.back());
  } else if (isa<tensor::ConcatOp>(op)) {
    results.push_back(convertConcat(point));
  } else if (isa<bufferization::DeallocTensorOp>(op)) {
    // Other tensors may live on in its buffer, which `insert_deallocs` frees.
  } else if (getInsertion(op)) {
    Value destination = op->getOperand(1);
    if (graph.getUsesAt(point).size() > 1 &&
        isa<TensorType>(graph.nodes[graph.uses[firstUse + 1].node].type))
      destination = useBuffers[firstUse + 1];
    createCopyIfNeeded(firstUse, destination, [&] {
      auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op);
      return slice ? createSubview(rewriter, slice, destination,
                                   graph.nodes[graph.uses[firstUse].node].type)
                   : destination;
    });
    results.assign(op->getNumResults(), destination);
  } else if (isa<bufferization::ToTensorOp>(op)) {
    results.push_back(op->getOperand(0));
  } else if (isa<bufferization::ToBufferOp>(op)) {
    Value buffer = op->getResult(0);
    results.push_back(builder.castOrCopy(
        loc, useBuffers[firstUse], cast<BaseMemRefType>(buffer.getType())));
    rewriter.replaceAllUsesWith(buffer, results.back());
  } else {
    return false;
  }
  return true;
}

/// Whether `op` is a fill or splat that each user repeats for itself.
bool BufferizationRewriter::isRematerializedByAllUsers(Operation *op) {
  if (!getSplatValue(op))
    return false;
  ArrayRef<UseId> uses = graph.nodes[graph.getNode(op->getResult(0))].uses;
  return !uses.empty() && llvm::all_of(uses, [&](UseId use) {
    OpOperand *operand = graph.uses[use].operand;
    return plan.actions[use] == UseAction::OutOfPlace ||
           (operand && plan.actions[use] == UseAction::InPlace &&
            operand->getOperandNumber() == 0 &&
            isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
                operand->getOwner()));
  });
}

/// Recreates the op at `point`, with buffers for its tensors.
Operation *BufferizationRewriter::rebuild(ProgramIndex point,
                                          TypeRange resultTypes) {
  Operation *op = order[point].op;
  SmallVector<Value> operands(op->getOperands());
  for (UseId use : graph.getUsesAt(point))
    if (useBuffers[use])
      operands[graph.uses[use].operand->getOperandNumber()] = useBuffers[use];
  return rebuildOp(rewriter, op, resultTypes, operands);
}

void BufferizationRewriter::convertCall(ProgramIndex point) {
  auto call = cast<func::CallOp>(order[point].op);
  BufferizationScope &callee = *program.lookupCallee(call);
  FunctionType signature = layouts.getSignature(callee);
  SmallVector<Value> passed(call.getOperands());
  for (UseId use : graph.getUsesAt(point)) {
    Value &buffer = useBuffers[use];
    if (!buffer)
      continue;
    unsigned position = graph.uses[use].operand->getOperandNumber();
    auto type = cast<BaseMemRefType>(signature.getInput(position));
    bool isCast =
        isAlwaysCastable(cast<BaseMemRefType>(buffer.getType()), type);
    passed[position] = buffer;
    buffer = builder.castOrCopy(call.getLoc(), buffer, type,
                                graph.uses[use].isContentLive);
    if (!isCast)
      passed[position] = buffer;
  }
  Operation *rebuilt = rebuild(point, signature.getResults());
  for (auto [old, result, summary] :
       llvm::zip(call.getResults(), rebuilt->getResults(),
                 callee.plan.summary.results)) {
    if (!isTensor(old)) {
      rewriter.replaceValue(old, result);
      continue;
    }
    // The caller knows the layout of its own buffer best.
    Value buffer = summary.equivalentArgument
                       ? passed[*summary.equivalentArgument]
                       : Value(result);
    rewriter.remapHandles(old, buffer);
    setBuffer(graph.getNode(old), buffer);
  }
  replaced.push_back(call);
}

void BufferizationRewriter::convertReturn(ProgramIndex point) {
  Operation *op = order[point].op;
  if (!scope.convertsSignature)
    return materializeTensorOperands(point, op);
  for (UseId use : graph.getUsesAt(point)) {
    if (!useBuffers[use])
      continue;
    unsigned position = graph.uses[use].operand->getOperandNumber();
    if (std::optional<unsigned> argument =
            plan.summary.results[position].equivalentArgument) {
      Value buffer = cast<func::FuncOp>(scope.root).getArgument(*argument);
      createCopyIfNeeded(use, buffer);
      useBuffers[use] = buffer;
    }
    setBufferOperand(use, cast<BaseMemRefType>(
                              layouts.getSignature(scope).getResult(position)));
  }
}
