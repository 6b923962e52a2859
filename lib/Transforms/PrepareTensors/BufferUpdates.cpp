//===- BufferUpdates.cpp - Stores to the buffer of a tensor ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PrepareTensors/BufferUpdates.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::hone;

/// Whether `root` has no results, and no effect but to store to `buffer`.
static bool onlyStoresTo(Operation *root, Value buffer) {
  auto visit = [&](Operation *op) {
    auto store = dyn_cast<memref::StoreOp>(op);
    bool isAllowed =
        store ? store.getMemRef() == buffer && store.getValue() != buffer
        : op->getNumRegions() ? isSequential(op) && !mayNotReturn(op)
                              : isMemoryEffectFree(op) && !isConvergent(op);
    return isAllowed &&
                   (store || !llvm::is_contained(op->getOperands(), buffer))
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return !root->getNumResults() && !root->hasTrait<OpTrait::IsTerminator>() &&
         !root->walk(visit).wasInterrupted();
}

void hone::sinkBufferUpdate(Rewriter &rewriter,
                            bufferization::ToBufferOp toBuffer,
                            IncrementalDominanceInfo &order, Report &report) {
  // A tensor with more readers is not one that an update would overwrite.
  constexpr unsigned kMaxUses = 64;
  Block *block = toBuffer->getBlock();
  Value tensor = toBuffer.getTensor(), buffer = toBuffer.getBuffer();
  if (tensor.hasNUsesOrMore(kMaxUses) ||
      !mayHaveSSADominance(*block->getParent()))
    return;
  SetVector<Operation *> users;
  for (Operation *user : buffer.getUsers())
    users.insert(block->findAncestorOpInBlock(*user));
  if (users.size() < 2 || users.contains(nullptr))
    return;
  auto isBefore = [&](Operation *lhs, Operation *rhs) {
    return order.isBeforeInBlock(lhs, rhs);
  };
  SmallVector<Operation *> moved = users.takeVector();
  llvm::sort(moved, isBefore);
  auto toTensor = dyn_cast<bufferization::ToTensorOp>(moved.back());
  if (!toTensor ||
      !llvm::all_of(ArrayRef(moved).drop_back(),
                    [&](Operation *op) { return onlyStoresTo(op, buffer); }))
    return;

  Operation *lastReader = toTensor;
  for (Operation *user : tensor.getUsers()) {
    Operation *reader = block->findAncestorOpInBlock(*user);
    // Two updates of one tensor would pass each other on every application.
    if (user != toBuffer && isa<bufferization::ToBufferOp>(user))
      return;
    if (reader && isBefore(lastReader, reader))
      lastReader = reader;
  }
  if (lastReader == toTensor || lastReader->hasTrait<OpTrait::IsTerminator>() ||
      llvm::any_of(toTensor->getUsers(), [&](Operation *user) {
        Operation *ancestor = block->findAncestorOpInBlock(*user);
        return ancestor && !isBefore(lastReader, ancestor);
      }))
    return;
  report.addPassedRemark(toBuffer,
                         "moved its stores below the reads of the old tensor");
  moved.insert(moved.begin(), toBuffer);
  for (Operation *op : moved) {
    rewriter.moveOpAfter(op, std::exchange(lastReader, op));
    order.invalidate(op);
  }
}
