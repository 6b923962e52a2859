//===- MemorySpaces.cpp - Tensors outside the default space ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/MemorySpaces.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/TensorUseDefGraph.h"
#include "hone/Analysis/Targets.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/VectorInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

/// Follows `tensor` back to where its buffer comes from.
static bool mayBeInMemorySpace(Value tensor) {
  for (int steps = 0; steps < kMaxUpdateSteps; ++steps) {
    Operation *op = bufferization::getOwnerOfValue(tensor);
    if (auto buffer = getViewedMemRef(op))
      return static_cast<bool>(buffer.getType().getMemorySpace());
    if (auto allocation = dyn_cast<bufferization::AllocTensorOp>(op);
        allocation && allocation.getMemorySpace())
      return true;
    OpOperand *source = getTiedDestination(tensor);
    if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
      source = isa<OpResult>(tensor)
                   ? loop.getTiedLoopInit(cast<OpResult>(tensor))
                   : loop.getTiedLoopInit(cast<BlockArgument>(tensor));
    else if (isa<tensor::ExtractSliceOp, tensor::PadOp>(op) || isReshape(op))
      source = &op->getOpOperand(0);
    if (!source)
      return isa<FunctionOpInterface>(op)
                 ? !tensor.getParentBlock()->isEntryBlock()
                 : op->getNumRegions() ||
                       llvm::any_of(op->getOperands(), isTensor);
    tensor = source->get();
  }
  return true;
}

DenseSet<Value> hone::findTensorsInMemorySpaces(ArrayRef<Operation *> scopes) {
  DenseSet<Value> found;
  SmallVector<Value> worklist;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (isTensor(value) && found.insert(value).second)
        worklist.push_back(value);
  };
  for (Operation *scope : scopes)
    walkScope(scope, [&](Operation *op) {
      auto allocation = dyn_cast<bufferization::AllocTensorOp>(op);
      auto buffer = getViewedMemRef(op);
      if ((allocation && allocation.getMemorySpace()) ||
          (buffer && buffer.getType().getMemorySpace()))
        add(op->getResults());
    });

  DenseSet<Operation *> localScopes;
  for (Operation *scope : scopes)
    if (scope != getScope(scope)) {
      localScopes.insert(scope);
      forEachCapturedValue(scope, [&](Value value) {
        if (isTensor(value) && !found.contains(value) &&
            mayBeInMemorySpace(value))
          add(value);
      });
    }
  auto isInScopes = [&](Operation *op) {
    while (op && !localScopes.contains(op))
      op = op->getParentOp();
    return op || localScopes.size() < scopes.size();
  };
  TransitiveEffects effects;
  while (!worklist.empty())
    for (OpOperand &use : worklist.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      if (!localScopes.empty() && !isInScopes(op))
        continue;
      if (auto dps = dyn_cast<DestinationStyleOpInterface>(op)) {
        if (dps.isDpsInit(&use))
          add(op->getResults());
        continue;
      }
      if (auto call = dyn_cast<CallOpInterface>(op))
        if (FunctionOpInterface callee = effects.resolveCallee(call);
            callee && !callee.isExternal())
          add(callee.getArguments());
      for (Block *successor : op->getSuccessors())
        add(successor->getArguments());
      if (op->hasTrait<OpTrait::IsTerminator>())
        op = op->getParentOp();
      if (!isa<tensor::ConcatOp>(op))
        add(op->getResults());
      if (!isa<FunctionOpInterface>(op))
        for (Region &region : op->getRegions())
          add(region.getArguments());
    }
  return found;
}

/// Whether no signature, loop or branch has to accept the buffer of `tensor`.
static bool isOnlyAccessed(Value tensor) {
  int remainingSteps = 64;
  for (SmallVector<Value> aliases = {tensor}; !aliases.empty();)
    for (OpOperand &use : aliases.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      auto dps = dyn_cast<DestinationStyleOpInterface>(op);
      if (--remainingSteps < 0)
        return false;
      if (isa<tensor::ExtractSliceOp>(op) || isReshape(op))
        aliases.push_back(op->getResult(0));
      else if (dps && !isa<LoopLikeOpInterface>(op) && dps.isDpsInit(&use))
        llvm::append_range(aliases,
                           llvm::make_filter_range(op->getResults(), isTensor));
      else if (!isa<linalg::LinalgOp, tensor::ExtractOp, tensor::DimOp,
                    VectorTransferOpInterface>(op) &&
               getInsertion(op).source != &use)
        return false;
    }
  return true;
}

bool hone::canReplaceInMemorySpace(Value input, OpOperand &init) {
  auto source = getUpdateChain(input)
                    .back()
                    .getDefiningOp<bufferization::AllocTensorOp>();
  // A copy is there to move its input to another buffer.
  if (!source || !source.getMemorySpace() || isPlainCopy(init.getOwner()))
    return false;
  if (auto allocation =
          init.get().getDefiningOp<bufferization::AllocTensorOp>())
    return allocation.getMemorySpace() == source.getMemorySpace();
  return init.get().getDefiningOp<tensor::EmptyOp>() &&
         isOnlyAccessed(cast<DestinationStyleOpInterface>(init.getOwner())
                            .getTiedOpResult(&init));
}
