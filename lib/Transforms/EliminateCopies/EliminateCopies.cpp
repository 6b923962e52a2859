//===- EliminateCopies.cpp - Copies and stores of memrefs -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/MemRefTypes.h"
#include "Transforms/EliminateCopies/CopyEliminator.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

void CopyEliminationState::deferErasure(Operation *op) {
  llvm::append_range(maybeDeadValues, op->getOperands());
  order.invalidate(op);
  op->dropAllReferences();
  op->moveBefore(&erased, erased.end());
}

static bool isCopyOfBuffers(Operation *op) {
  return op->getNumResults() == 0 && isPlainCopy(op) &&
         isBuffer(op->getOperand(0));
}

static bool isTemporary(Value buffer) {
  return isa_and_present<memref::AllocOp, memref::AllocaOp>(
      skipCasts(buffer).getDefiningOp());
}

/// Returns whether anything changed. Otherwise, adds the copies that remain to
/// `remainingOps`.
static bool eliminateInScope(Rewriter &rewriter, Operation *scope,
                             const Targets &targets, Report &report,
                             bool isLastRound,
                             SmallVectorImpl<Operation *> &remainingOps) {
  CopyEliminationState state(rewriter, scope, targets, report);
  SmallVector<std::pair<Operation *, std::string>> copies;
  walkScope(scope, [&](Operation *op) {
    if (isCopyOfBuffers(op) && state.mayEdit(op) &&
        mayHaveSSADominance(*op->getParentRegion()))
      copies.emplace_back(op, "");
  });
  for (auto &[copy, cause] : copies)
    if (copy->getBlock() != &state.erased)
      cause = eliminateCopy(state, copy);
  forwardStores(state, scope);

  bool changed = !state.erased.empty();
  for (auto &[copy, cause] : copies)
    if ((!changed || isLastRound) && copy->getBlock() != &state.erased) {
      remainingOps.push_back(copy);
      report.addMissedRemark(copy, [&](Remark &remark) {
        remark.message = "the copy remains: " + cause;
        remark.isActionable = isTemporary(copy->getOperand(0)) ||
                              isTemporary(copy->getOperand(1));
      });
    }
  llvm::erase_if(state.maybeDeadValues, [&](Value value) {
    return value.getParentBlock() == &state.erased;
  });
  for (Operation &op : llvm::make_early_inc_range(state.erased))
    rewriter.eraseOp(&op);
  eraseUnusedProducers(rewriter, state.maybeDeadValues);
  return changed;
}

LogicalResult
hone::eliminateCopies(Rewriter &rewriter, const Targets &targets,
                      Report &report,
                      SmallVectorImpl<Operation *> &remainingOps) {
  // All scopes look up their globals in one symbol table.
  ModuleCacheRef moduleCache;
  ModuleCache::Activation activation(moduleCache.get());
  // An erased access may have been all that kept another copy or store.
  constexpr unsigned kMaxRounds = 8;
  for (Operation *scope : targets.getScopes())
    for (unsigned round = 1;
         eliminateInScope(rewriter, scope, targets, report, round == kMaxRounds,
                          remainingOps) &&
         round < kMaxRounds;)
      ++round;
  return success();
}
