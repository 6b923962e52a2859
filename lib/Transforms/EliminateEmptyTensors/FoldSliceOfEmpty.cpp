//===- FoldSliceOfEmpty.cpp - Tiles of empty tensors ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/EliminateEmptyTensors/EliminationState.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

/// Whether a buffer for `slice` alone costs no more than the whole one does.
static bool isProfitableToShrink(tensor::ExtractSliceOp slice) {
  Value whole = slice.getSource();
  // An allocation leaves a loop only if its size is bounded.
  if (slice->getBlock() != whole.getParentBlock())
    return llvm::all_of(slice.getSizes(), [](Value size) {
      return size.getDefiningOp<affine::AffineMinOp>();
    });
  return whole.hasOneUse();
}

void empty_elimination::foldSliceOfEmpty(EliminationState &state,
                                         ArrayRef<Operation *> ops) {
  Rewriter &rewriter = state.rewriter;
  SmallVector<Operation *> worklist =
      llvm::filter_to_vector(ops, llvm::IsaPred<tensor::EmptyOp>);
  while (!worklist.empty()) {
    Operation *empty = worklist.pop_back_val();
    // A tile of it may be on its way back in.
    if (llvm::any_of(empty->getUsers(),
                     [](Operation *user) { return bool(getInsertion(user)); }))
      continue;
    for (Operation *user : empty->getUsers()) {
      auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
      if (!slice || slice->use_empty() || !isProfitableToShrink(slice) ||
          !(state.mayEdit(slice) || state.mayEdit(empty)))
        continue;
      rewriter.setInsertionPoint(slice);
      auto tile = tensor::EmptyOp::create(rewriter, slice.getLoc(),
                                          slice.getType(), slice.getSizes());
      state.report.addPassedRemark(slice, "became an empty tensor of its own");
      for (OpOperand &use : llvm::make_early_inc_range(slice->getUses()))
        state.replaceUse(use, tile);
      worklist.push_back(tile);
    }
  }
}
