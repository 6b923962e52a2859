//===- RematerializeFills.cpp - A fill for each op that starts from it ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/OpSemantics.h"
#include "Transforms/EliminateEmptyTensors/EliminationState.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

/// Whether the owner of `use` needs a buffer of its own that starts out so.
static bool needsOwnBuffer(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto dps = dyn_cast<DestinationStyleOpInterface>(op))
    return dps.isDpsInit(&use) && op->getNumResults() &&
           !isa<vector::MaskingOpInterface>(op->getParentOp());
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
    BlockArgument carried = loop.getTiedLoopRegionIterArg(&use);
    OpOperand *yielded =
        carried ? loop.getTiedLoopYieldedValue(carried) : nullptr;
    return yielded && yielded->get() != carried;
  }
  // A caller owns what is returned, so a constant would be cloned.
  auto function = dyn_cast<func::FuncOp>(op->getParentOp());
  return isa<func::ReturnOp>(op) && function &&
         isExternallyCallable(function) &&
         use.get().getDefiningOp<arith::ConstantOp>();
}

/// Whether the other uses only read the tensor, and are over by the time of
/// `use`.
static bool isLastUse(EliminationState &state, OpOperand &use) {
  constexpr unsigned kMaxUses = 16;
  Value tensor = use.get();
  if (tensor.hasNUsesOrMore(kMaxUses) ||
      !executesAtMostOnce(use.getOwner(), tensor))
    return false;
  return llvm::all_of(tensor.getUses(), [&](OpOperand &other) {
    Operation *reader = other.getOwner();
    return &other == &use ||
           (isa<tensor::ExtractOp, vector::TransferReadOp>(reader) &&
            !state.mayExecuteAfter(reader, use.getOwner()));
  });
}

/// The dynamic sizes of a splat tensor that can be recreated from them.
static std::optional<ValueRange> getDynamicSizes(Operation *splatOp) {
  if (auto splat = dyn_cast<tensor::SplatOp>(splatOp))
    return splat.getDynamicSizes();
  auto fill = dyn_cast<linalg::FillOp>(splatOp);
  if (!fill)
    return ValueRange();
  if (auto empty = fill.getOutputs()[0].getDefiningOp<tensor::EmptyOp>())
    return empty.getDynamicSizes();
  return std::nullopt;
}

void empty_elimination::rematerializeFills(EliminationState &state,
                                           ArrayRef<Operation *> ops) {
  Rewriter &rewriter = state.rewriter;
  for (Operation *op : ops) {
    OpFoldResult element = getSplatValue(op);
    std::optional<ValueRange> sizes =
        element ? getDynamicSizes(op) : std::nullopt;
    if (!sizes)
      continue;
    Value tensor = op->getResult(0);
    // A tile of it goes back into the very tensor that it came from.
    bool isSliced =
        llvm::any_of(tensor.getUsers(), llvm::IsaPred<tensor::ExtractSliceOp>);
    // The list of uses starts with the latest.
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(tensor.getUses()));
    for (OpOperand *use : llvm::reverse(uses)) {
      Operation *user = use->getOwner();
      if (!needsOwnBuffer(*use) ||
          (getInsertion(user) &&
           (isSliced || !isa<tensor::InsertSliceOp>(user))) ||
          !(state.mayEdit(op) || state.mayEdit(user)) ||
          (isa<linalg::FillOp>(op) && isLastUse(state, *use)))
        continue;
      rewriter.setInsertionPoint(user);
      Value own = tensor::EmptyOp::create(rewriter, op->getLoc(),
                                          tensor.getType(), *sizes);
      if (!isOverwritten(*use)) {
        own = createFill(rewriter, op->getLoc(), element, own)->getResult(0);
        Operation *fill = own.getDefiningOp();
        if (isa<linalg::FillOp>(op))
          fill->setDiscardableAttrs(op->getDiscardableAttrDictionary());
        if (isa<linalg::FillOp>(op) && tensor.hasOneUse())
          rewriter.remapHandles(op, fill);
      }
      state.report.addPassedRemark(user, "gave the op a fill of its own");
      state.replaceUse(*use, own);
    }
  }
}
