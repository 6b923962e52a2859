//===- LocalScopes.cpp - How far a rewrite must look ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "hone/Analysis/Targets.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

Operation *hone::findBufferScope(Operation *root) {
  Operation *function = getScope(root);
  // A named allocation may leave all loops around it.
  if (!root->getNumRegions())
    for (Operation *op = root; op != function; op = op->getParentOp())
      if (isa<LoopLikeOpInterface>(op))
        root = op;
  for (; root != function; root = root->getParentOp())
    if (root->getNumRegions() &&
        isa<RegionBranchOpInterface, LoopLikeOpInterface>(root) &&
        llvm::none_of(root->getResults(), isBuffer) &&
        llvm::none_of(root->getRegions(), [](Region &region) {
          return llvm::any_of(region.getArguments(), isBuffer);
        }))
      return root;
  return nullptr;
}

/// Whether some later op may offer a destination for `tensor`.
static bool mayGetDestination(Value tensor) {
  int remainingUses = 32;
  for (SmallVector<Value> worklist = {tensor}; !worklist.empty();)
    for (OpOperand &use : worklist.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      auto dps = dyn_cast<DestinationStyleOpInterface>(op);
      auto loop = dyn_cast<LoopLikeOpInterface>(op);
      if (--remainingUses < 0 || getInsertion(op).source == &use)
        return true;
      if (loop || (dps && dps.isDpsInit(&use)) || isReshape(op))
        llvm::copy_if(op->getResults(), std::back_inserter(worklist), isTensor);
      else if (dps ? !llvm::all_of(
                         dps.getDpsInits(),
                         [](Value init) {
                           return init.getDefiningOp<tensor::EmptyOp>() ||
                                  init.getDefiningOp<linalg::FillOp>();
                         })
                   : !isa<tensor::DimOp, tensor::ExtractOp,
                          tensor::ExtractSliceOp>(op) &&
                         !isa<FunctionOpInterface>(op->getParentOp()))
        return true;
      else if (isa<tensor::ConcatOp, tensor::PadOp, CallOpInterface>(op) ||
               op->getNumSuccessors())
        return true;
    }
  return false;
}

/// Whether the ops around `loop` have no say in what becomes of `init`.
static bool isDecidedLocally(LoopLikeOpInterface loop, OpOperand &init) {
  if (!isTensor(init.get()))
    return true;
  Value first = getUpdateChain(init.get()).back();
  if (auto argument = dyn_cast<BlockArgument>(first))
    return argument.getOwner()->isEntryBlock() &&
           isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
  if (auto slice = first.getDefiningOp<tensor::ExtractSliceOp>())
    first = slice.getSource();
  if (first == init.get() || init.get().getDefiningOp<tensor::ExtractSliceOp>())
    if (first.getDefiningOp<tensor::EmptyOp>() &&
        llvm::any_of(llvm::make_filter_range(loop->getResults(), isTensor),
                     mayGetDestination))
      return false;
  Operation *op = first.getDefiningOp();
  return !op || (!isMultiwayConditional(op) && !isReshape(op));
}

Operation *hone::findTensorScope(Operation *root) {
  for (Operation *function = getScope(root); root != function;
       root = root->getParentOp()) {
    auto loop = dyn_cast<LoopLikeOpInterface>(root);
    if (!loop || !llvm::all_of(loop.getInitsMutable(), [&](OpOperand &init) {
          return isDecidedLocally(loop, init);
        }))
      continue;
    // Any tensor of the function may view a memref destination.
    WalkResult result =
        root->walk([](bufferization::MaterializeInDestinationOp op) {
          return isBuffer(op.getDest()) ? WalkResult::interrupt()
                                        : WalkResult::advance();
        });
    return result.wasInterrupted() ? nullptr : root;
  }
  return nullptr;
}
