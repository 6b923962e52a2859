//===- EliminationState.cpp - What the steps of elimination share ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/EliminateEmptyTensors/EliminationState.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Tensor/TensorUseDefGraph.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

bool empty_elimination::isOverwritten(OpOperand &destination) {
  auto op = dyn_cast<linalg::LinalgOp>(destination.getOwner());
  return op && !isReadByPayload(destination) && !mayWritePartially(destination);
}

bool empty_elimination::isReusableInput(OpOperand &input,
                                        OpOperand &destination) {
  return &input != &destination &&
         input.get().getType() == destination.get().getType() &&
         isElementwiseAccess(input, destination);
}

void EliminationState::replaceUse(OpOperand &use, Value value) {
  hasChanged = true;
  if (Operation *old = use.get().getDefiningOp())
    maybeDead.push_back(old);
  rewriter.modifyOpInPlace(use.getOwner(), [&] { use.set(value); });
}

bool EliminationState::mayExecuteAfter(Operation *user, Operation *op) {
  if (user->getBlock() == op->getBlock())
    return !order.isBeforeInBlock(user, op);
  llvm::SmallDenseMap<Block *, Operation *, 8> aroundUser;
  for (Operation *ancestor = user; ancestor->getBlock();
       ancestor = ancestor->getParentOp())
    aroundUser[ancestor->getBlock()] = ancestor;
  for (Operation *around = op;; around = around->getParentOp()) {
    if (Operation *peer = aroundUser.lookup(around->getBlock())) {
      // What is around `op` does not repeat, so its other regions exclude it.
      if (peer == around)
        return around == op || around == user;
      return order.isBeforeInBlock(around, peer);
    }
    if (!around->getParentRegion()->hasOneBlock() ||
        !around->getParentOp()->getBlock())
      return true;
  }
}

OpOperand *EliminationState::getDestination(Value result) {
  if (OpOperand *init = loopInits.lookup(result))
    return init;
  return getTiedDestination(result);
}

OpFoldResult EliminationState::findSize(Value tensor, int64_t dimension) {
  return findDimensionSize(
      tensor, dimension, [&](Value result) { return getDestination(result); });
}

OpFoldResult EliminationState::getSize(Value tensor, int64_t dimension) {
  OpFoldResult size = findSize(tensor, dimension);
  if (!size)
    return tensor::getMixedSize(rewriter, tensor.getLoc(), tensor, dimension);
  // An op's type must not know more than the tensor's does.
  if (cast<ShapedType>(tensor.getType()).isDynamicDim(dimension))
    return getValueOrCreateConstantIndexOp(rewriter, tensor.getLoc(), size);
  return size;
}
