//===- CleanupBlocks.cpp - Deallocs that edges share ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Deallocation/CleanupBlocks.h"
#include "Analysis/Subset/Accesses.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::hone;

/// How many smaller sets are tried as the parent of one.
static constexpr size_t kMaxParentCandidates = 8;

/// The return of a block that only `edge` enters, unless it returns a buffer.
static Operation *getOwnReturn(BlockOperand *edge) {
  Operation *terminator = &edge->get()->back();
  return edge->get()->hasOneUse() && isa<func::ReturnOp>(terminator) &&
                 llvm::none_of(terminator->getOperands(), isBuffer)
             ? terminator
             : nullptr;
}

CleanupBlocks::CleanupBlocks(
    const BufferLiveness &liveness,
    function_ref<void(BufferLiveness::KillPoint)> addKill)
    : sets(liveness.getSets()) {
  for (BufferLiveness::BulkKill kill : liveness.getBulkKills())
    cleanups.push_back({kill, getOwnReturn(kill.edge)});
  std::ranges::stable_sort(cleanups, {}, [&](const Cleanup &cleanup) {
    return sets.count(cleanup.kill.bases);
  });
  // All returns are one destination.
  DenseMap<Block *, SmallVector<unsigned>> byDestination;
  for (auto [index, cleanup] : llvm::enumerate(cleanups)) {
    SmallVector<unsigned> &smaller =
        byDestination[cleanup.returnOp ? nullptr : cleanup.kill.edge->get()];
    for (unsigned other :
         llvm::reverse(ArrayRef(smaller).take_back(kMaxParentCandidates)))
      if (sets.subtract(cleanups[other].kill.bases, cleanup.kill.bases) ==
          IndexSetTable::kEmpty) {
        cleanup.parent = other;
        cleanup.isShared = cleanups[other].isShared = true;
        break;
      }
    smaller.push_back(index);
  }
  for (const Cleanup &cleanup : cleanups)
    if (BlockOperand *edge = cleanup.kill.edge; !cleanup.isShared)
      sets.forEach(cleanup.kill.bases, [&](BaseId base) {
        addKill({base, {edge->getOwner()->getBlock(), nullptr, edge}});
      });
}

void CleanupBlocks::createBlocks(Rewriter &rewriter,
                                 function_ref<void(BaseId)> createDealloc) {
  for (Cleanup &cleanup : cleanups) {
    if (!cleanup.isShared)
      continue;
    Block *successor = cleanup.kill.edge->get();
    IndexSetTable::Set own = cleanup.kill.bases;
    if (cleanup.parent) {
      own = sets.subtract(own, cleanups[*cleanup.parent].kill.bases);
      cleanup.block = rewriter.createBlock(cleanups[*cleanup.parent].block);
    } else {
      cleanup.block = cleanup.returnOp
                          ? rewriter.createBlock(successor->getParent(),
                                                 successor->getParent()->end())
                          : rewriter.createBlock(successor);
    }
    sets.forEach(own, createDealloc);
  }
}

void CleanupBlocks::commit(Rewriter &rewriter) {
  for (Cleanup &cleanup : cleanups) {
    if (!cleanup.isShared)
      continue;
    BlockOperand *edge = cleanup.kill.edge;
    Operation *returnOp = cleanup.returnOp;
    for (Value value : returnOp ? ValueRange(returnOp->getOperands())
                                : edge->get()->getArguments())
      cleanup.block->addArgument(value.getType(), value.getLoc());
    ValueRange arguments = cleanup.block->getArguments();
    Location loc = edge->getOwner()->getLoc();
    rewriter.setInsertionPointToEnd(cleanup.block);
    if (returnOp && !cleanup.parent)
      rewriter.remapHandles(
          returnOp,
          func::ReturnOp::create(rewriter, returnOp->getLoc(), arguments));
    else
      cf::BranchOp::create(rewriter, loc,
                           cleanup.parent ? cleanups[*cleanup.parent].block
                                          : edge->get(),
                           arguments);
    if (returnOp) {
      rewriter.setInsertionPoint(returnOp);
      rewriter.replaceOpWithNewOp<cf::BranchOp>(returnOp, cleanup.block,
                                                returnOp->getOperands());
    } else {
      rewriter.modifyOpInPlace(edge->getOwner(),
                               [&] { edge->set(cleanup.block); });
    }
  }
}
