//===- ConcatOfSlices.cpp - Concats of updated slices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PrepareTensors/ConcatOfSlices.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/ModuleInPlaceAnalysis.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
/// An input of a concat, as the new contents of a slice.
struct UpdatedSlice {
  tensor::ExtractSliceOp slice;
  /// It has the type of the slice.
  Value contents;
  /// Whether the program itself makes the slice the destination of the update.
  bool isInPlace = true;
};
} // namespace

static std::optional<UpdatedSlice> findUpdatedSlice(Value input) {
  UpdatedSlice update{nullptr, input};
  // This may restore the dimensions that the slice dropped.
  if (auto expand = input.getDefiningOp<tensor::ExpandShapeOp>())
    update.contents = expand.getSrc();
  Value value = update.contents;
  for (int steps = 0; steps < kMaxUpdateSteps; ++steps) {
    SmallVector<Value> chain = getUpdateChain(value);
    steps += chain.size();
    if ((update.slice = chain.back().getDefiningOp<tensor::ExtractSliceOp>()))
      return update;
    // An elementwise op could overwrite its input.
    auto op = chain.size() > 1 && chain.back().getDefiningOp<tensor::EmptyOp>()
                  ? chain.end()[-2].getDefiningOp<linalg::LinalgOp>()
                  : nullptr;
    if (!op || op->getNumResults() != 1)
      break;
    SmallVector<OpOperand *> inputs = op.getDpsInputOperands();
    llvm::erase_if(inputs, [&](OpOperand *operand) {
      return operand->get().getType() != value.getType() ||
             !isElementwiseAccess(*operand, *op.getDpsInitOperand(0));
    });
    if (inputs.empty())
      break;
    value = inputs.front()->get();
    update.isInPlace = false;
  }
  return std::nullopt;
}

/// Whether Hone may choose `tensor` as a destination: no caller sees its
/// buffer, or the caller has marked it writable.
static bool mayBecomeDestination(Value tensor) {
  for (int steps = 0; steps < kMaxUpdateSteps; ++steps) {
    SmallVector<Value> chain = getUpdateChain(tensor);
    steps += chain.size();
    tensor = chain.back();
    auto argument = dyn_cast<BlockArgument>(tensor);
    auto loop =
        argument
            ? dyn_cast<LoopLikeOpInterface>(argument.getOwner()->getParentOp())
            : nullptr;
    OpOperand *init = loop ? loop.getTiedLoopInit(argument) : nullptr;
    if (!init)
      return tensor.getDefiningOp<tensor::EmptyOp>() ||
             getWritableAttr(tensor) == true;
    tensor = init->get();
  }
  return false;
}

/// Whether `slice` is the `size` indices from `offset` on in `dimension`, and
/// takes all of the other dimensions.
static bool isSlab(tensor::ExtractSliceOp slice, int64_t dimension,
                   int64_t offset, int64_t size) {
  if (!slice.hasUnitStride())
    return false;
  for (auto [index, start, length] :
       llvm::enumerate(slice.getMixedOffsets(), slice.getMixedSizes())) {
    if (int64_t(index) == dimension) {
      if (!isConstantIntValue(start, offset) ||
          !isConstantIntValue(length, size))
        return false;
      continue;
    }
    Value source = slice.getSource();
    OpFoldResult whole = findDimensionSize(source, index);
    auto value = dyn_cast<Value>(length);
    auto dim = value ? value.getDefiningOp<tensor::DimOp>() : nullptr;
    if (!isZeroInteger(start) ||
        !((whole && isEqualConstantIntOrValue(whole, length)) ||
          (dim && dim.getSource() == source &&
           dim.getConstantIndex() == int64_t(index))))
      return false;
  }
  return true;
}

void hone::reinsertSlices(Rewriter &rewriter, tensor::ConcatOp concat,
                          Report &report) {
  int64_t dimension = concat.getDim(), offset = 0;
  SmallVector<UpdatedSlice> updates;
  for (Value input : concat.getInputs()) {
    std::optional<UpdatedSlice> update = findUpdatedSlice(input);
    auto type = cast<RankedTensorType>(input.getType());
    if (!update || type.isDynamicDim(dimension) ||
        update->slice.getSourceType() != concat.getType() ||
        update->slice.getType() != update->contents.getType() ||
        update->slice.getStaticSizes() != type.getShape() ||
        (update->contents != input && type.getNumDynamicDims() > 1) ||
        !isSlab(update->slice, dimension, offset, type.getDimSize(dimension)))
      return;
    offset += type.getDimSize(dimension);
    updates.push_back(*update);
  }
  Value whole = updates.front().slice.getSource();
  if (offset != concat.getType().getDimSize(dimension) ||
      llvm::any_of(updates, [&](UpdatedSlice &update) {
        return update.slice.getSource() != whole;
      }))
    return;
  // Otherwise the tensor would be copied first, which the concat does not need.
  auto isOnlySliced = [&] {
    return llvm::hasNItems(whole.user_begin(), whole.user_end(), updates.size(),
                           std::not_fn(llvm::IsaPred<tensor::DimOp>));
  };
  if (!llvm::all_of(updates, std::mem_fn(&UpdatedSlice::isInPlace)) &&
      (!isOnlySliced() || !executesAtMostOnce(concat, whole) ||
       !mayBecomeDestination(whole)))
    return;

  report.addPassedRemark(concat, "became insertions into the sliced tensor");
  for (UpdatedSlice &update : updates)
    whole = tensor::InsertSliceOp::create(
        rewriter, concat.getLoc(), update.contents, whole,
        update.slice.getMixedOffsets(), update.slice.getMixedSizes(),
        update.slice.getMixedStrides());
  SmallVector<Value> inputs(concat.getInputs());
  rewriter.replaceOp(concat, whole);
  eraseUnusedProducers(rewriter, inputs);
}
