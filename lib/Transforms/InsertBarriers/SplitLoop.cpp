//===- SplitLoop.cpp - Fission of a mapped loop ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/InsertBarriers/SplitLoop.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::hone;

BitVector hone::findSplitPositions(Block &body) {
  DenseMap<Operation *, unsigned> indexOf;
  for (Operation &op : body)
    indexOf.try_emplace(&op, indexOf.size());
  BitVector positions(indexOf.size());
  DenseSet<Operation *> unrepeatable;
  // The last op that uses a result which cannot be computed again.
  std::optional<unsigned> lastUser;
  for (auto [index, op] : llvm::enumerate(body)) {
    positions[index] = lastUser < index;
    if (!op.getNumRegions() && isMemoryEffectFree(&op) && !isConvergent(&op) &&
        llvm::none_of(op.getOperands(), [&](Value operand) {
          return unrepeatable.contains(operand.getDefiningOp());
        }))
      continue;
    unrepeatable.insert(&op);
    for (Operation *user : op.getUsers())
      lastUser = std::max(lastUser.value_or(0),
                          indexOf.at(body.findAncestorOpInBlock(*user)));
  }
  return positions;
}

Operation *hone::splitLoopBefore(Rewriter &rewriter, Operation *first) {
  auto loop = cast<scf::ForallOp>(first->getParentOp());
  assert(!loop.getNumResults() && "expected a loop on buffers");
  rewriter.setInsertionPointAfter(loop);
  auto second =
      scf::ForallOp::create(rewriter, loop.getLoc(), loop.getMixedLowerBound(),
                            loop.getMixedUpperBound(), loop.getMixedStep(),
                            ValueRange(), loop.getMapping());
  second->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  for (Operation &op : llvm::make_early_inc_range(llvm::make_range(
           first->getIterator(), loop.getTerminator()->getIterator())))
    rewriter.moveOpBefore(&op, second.getTerminator());

  SetVector<Operation *> producers;
  auto addProducers = [&](Operation *op) {
    for (Value operand : op->getOperands())
      if (Operation *producer = operand.getDefiningOp();
          producer && producer->getBlock() == loop.getBody())
        producers.insert(producer);
  };
  second.getBody()->walk(addProducers);
  for (size_t next = 0; next < producers.size(); ++next)
    addProducers(producers[next]);
  SmallVector<Operation *> sorted = producers.takeVector();
  llvm::sort(sorted, [](Operation *lhs, Operation *rhs) {
    return lhs->isBeforeInBlock(rhs);
  });

  IRMapping mapping;
  mapping.map(loop.getInductionVars(), second.getInductionVars());
  rewriter.setInsertionPointToStart(second.getBody());
  for (Operation *producer : sorted)
    rewriter.clone(*producer, mapping);
  second.getBody()->walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      if (Value copy = mapping.lookupOrNull(operand.get()))
        rewriter.modifyOpInPlace(op, [&] { operand.set(copy); });
  });
  // An original that only the second loop used lives on in its copy.
  for (Operation *producer : llvm::reverse(sorted))
    if (producer->use_empty())
      rewriter.replaceOp(producer, mapping.lookup(producer));
  return second;
}
