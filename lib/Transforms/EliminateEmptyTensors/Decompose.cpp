//===- Decompose.cpp - Concat and pad as insertions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/EliminateEmptyTensors/EliminationState.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

bool empty_elimination::canDecompose(const EliminationState &state,
                                     Operation *op) {
  auto pad = dyn_cast<tensor::PadOp>(op);
  // The result of a pad stays in the memory space of its source.
  return isa<tensor::ConcatOp>(op) ||
         (pad && pad.getConstantPaddingValue() && !hasNegativePadding(op) &&
          !state.inMemorySpace.contains(pad.getSource()));
}

namespace {
/// Builds a tensor piece by piece, just before the op that it replaces.
class InsertSliceBuilder {
public:
  InsertSliceBuilder(EliminationState &state, Operation *op)
      : state(state), rewriter(state.rewriter), loc(op->getLoc()),
        type(cast<RankedTensorType>(op->getResult(0).getType())),
        zeros(type.getRank(), rewriter.getIndexAttr(0)),
        ones(type.getRank(), rewriter.getIndexAttr(1)) {
    rewriter.setInsertionPoint(op);
  }

  void decomposeOp(tensor::ConcatOp concat);
  void decomposeOp(tensor::PadOp pad);

  SmallVector<Operation *> insertions;
  Value whole;

private:
  SmallVector<OpFoldResult> getSizes(Value tensor) {
    return llvm::map_to_vector(
        llvm::seq(type.getRank()),
        [&](int64_t dimension) { return state.getSize(tensor, dimension); });
  }

  OpFoldResult add(OpFoldResult lhs, OpFoldResult rhs) {
    std::optional<int64_t> left = getConstantIntValue(lhs),
                           right = getConstantIntValue(rhs);
    if (left && right)
      return rewriter.getIndexAttr(*left + *right);
    return rewriter.createOrFold<arith::AddIOp>(
        loc, getValueOrCreateConstantIndexOp(rewriter, loc, lhs),
        getValueOrCreateConstantIndexOp(rewriter, loc, rhs));
  }

  void start(ArrayRef<OpFoldResult> sizes) {
    SmallVector<Value> dynamicSizes;
    for (auto [dimension, size] : llvm::enumerate(sizes))
      if (type.isDynamicDim(dimension))
        dynamicSizes.push_back(
            getValueOrCreateConstantIndexOp(rewriter, loc, size));
    whole = tensor::EmptyOp::create(rewriter, loc, type, dynamicSizes);
    state.ownedBuffers.try_emplace(whole);
  }

  SmallVector<OpFoldResult> legalize(ArrayRef<OpFoldResult> offsets) {
    SmallVector<OpFoldResult> legal;
    for (auto [offset, size] : llvm::zip_equal(offsets, type.getShape()))
      legal.push_back(legalizeSliceOffset(rewriter, loc, offset, size));
    return legal;
  }

  void insert(Value source, ArrayRef<OpFoldResult> offsets,
              ArrayRef<OpFoldResult> sizes) {
    whole = tensor::InsertSliceOp::create(rewriter, loc, source, whole,
                                          legalize(offsets), sizes, ones);
    state.ownedBuffers.try_emplace(whole);
    insertions.push_back(whole.getDefiningOp());
  }

  EliminationState &state;
  Rewriter &rewriter;
  Location loc;
  RankedTensorType type;
  SmallVector<OpFoldResult> zeros, ones;
};
} // namespace

void InsertSliceBuilder::decomposeOp(tensor::ConcatOp concat) {
  uint64_t dimension = concat.getDim();
  SmallVector<SmallVector<OpFoldResult>> sizes;
  SmallVector<OpFoldResult> starts{rewriter.getIndexAttr(0)};
  for (Value input : concat.getInputs()) {
    sizes.push_back(getSizes(input));
    starts.push_back(add(starts.back(), sizes.back()[dimension]));
  }
  SmallVector<OpFoldResult> total = sizes.front(), offsets = zeros;
  total[dimension] = starts.back();
  start(total);
  for (auto [input, inputSizes, offset] :
       llvm::zip(concat.getInputs(), sizes, starts)) {
    offsets[dimension] = offset;
    insert(input, offsets, inputSizes);
  }
}

void InsertSliceBuilder::decomposeOp(tensor::PadOp pad) {
  Value padding = pad.getConstantPaddingValue();
  if (padding.getParentRegion() == &pad.getRegion())
    padding = rewriter.clone(*padding.getDefiningOp())->getResult(0);
  SmallVector<OpFoldResult> low = pad.getMixedLowPad(),
                            high = pad.getMixedHighPad();
  SmallVector<OpFoldResult> inner = getSizes(pad.getSource()), ends, sizes;
  for (int64_t dimension : llvm::seq(type.getRank())) {
    ends.push_back(add(low[dimension], inner[dimension]));
    sizes.push_back(type.isDynamicDim(dimension)
                        ? add(ends.back(), high[dimension])
                        : rewriter.getIndexAttr(type.getDimSize(dimension)));
  }
  start(sizes);
  insert(pad.getSource(), low, inner);

  // Each dimension adds two strips, within the interior of the earlier ones.
  SmallVector<OpFoldResult> offsets = zeros;
  for (int64_t dimension : llvm::seq(type.getRank())) {
    for (auto [offset, width] : {std::pair(zeros[dimension], low[dimension]),
                                 std::pair(ends[dimension], high[dimension])}) {
      if (isZeroInteger(width))
        continue;
      offsets[dimension] = offset;
      sizes[dimension] = width;
      Value padSlice = tensor::ExtractSliceOp::create(
          rewriter, loc, whole, legalize(offsets), sizes, ones);
      insert(
          linalg::FillOp::create(rewriter, loc, padding, padSlice).getResult(0),
          offsets, sizes);
    }
    offsets[dimension] = low[dimension];
    sizes[dimension] = inner[dimension];
  }
}

SmallVector<Operation *> empty_elimination::decompose(EliminationState &state,
                                                      Operation *op) {
  InsertSliceBuilder sliceBuilder(state, op);
  if (auto pad = dyn_cast<tensor::PadOp>(op))
    sliceBuilder.decomposeOp(pad);
  else
    sliceBuilder.decomposeOp(cast<tensor::ConcatOp>(op));
  state.report.addPassedRemark(
      op, "became insertions, so that producers can write into it");
  state.rewriter.replaceValue(op->getResult(0), sliceBuilder.whole);
  // The op waits to be erased, and must not count as a reader meanwhile.
  for (OpOperand &operand : op->getOpOperands())
    if (isTensor(operand.get()))
      operand.drop();
  state.maybeDead.push_back(op);
  state.hasChanged = true;
  return sliceBuilder.insertions;
}
