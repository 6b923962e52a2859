//===- EliminateEmptyTensors.cpp - Finds destinations ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/MemorySpaces.h"
#include "Transforms/EliminateEmptyTensors/DestinationForwarder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

/// The ops of `scope` that the steps look for, or nothing if it has no tensors.
static SmallVector<Operation *> collectOps(Operation *scope) {
  SmallVector<Operation *> ops;
  if (scope != getScope(scope)) {
    SetVector<Operation *> shared;
    forEachCapturedValue(scope, [&](Value value) {
      if (Operation *op = value.getDefiningOp();
          isa_and_present<tensor::EmptyOp>(op) || getSplatValue(op))
        shared.insert(op);
    });
    ops.assign(shared.begin(), shared.end());
  }
  walkScope(scope, [&](Operation *op) {
    if ((op->getNumResults() && isTensor(op->getResult(0))) || getInsertion(op))
      ops.push_back(op);
  });
  return ops;
}

/// Erases the ops that only fed what has been replaced. Those in `preservedOps`
/// wait in `maybeDead`.
static void eraseDeadOps(EliminationState &state,
                         const DenseSet<Operation *> &preservedOps,
                         DenseSet<Operation *> &erased) {
  SmallVector<Operation *> worklist = std::exchange(state.maybeDead, {});
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    if (erased.contains(op) || !op->use_empty() ||
        !(isa<tensor::EmptyOp, tensor::ExtractSliceOp, tensor::DimOp,
              tensor::ConcatOp, tensor::PadOp>(op) ||
          getSplatValue(op)))
      continue;
    if (preservedOps.contains(op)) {
      state.maybeDead.push_back(op);
      continue;
    }
    for (Value operand : op->getOperands())
      if (Operation *producer = operand ? operand.getDefiningOp() : nullptr)
        worklist.push_back(producer);
    op->walk([&](Operation *nested) {
      erased.insert(nested);
      state.order.invalidate(nested);
    });
    state.rewriter.eraseOp(op);
  }
}

static void explain(Operation *empty, FailureReason blocker, Remark &remark) {
  if (!blocker && empty->use_empty()) {
    remark.message = "the 'tensor.empty' has no uses";
    return;
  }
  if (!blocker) {
    Operation *user = *empty->user_begin();
    bool isAssembled = llvm::any_of(empty->getUsers(), [](Operation *op) {
      return bool(getInsertion(op));
    });
    blocker = {
        user,
        isAssembled ? "builds a result that is not inserted anywhere itself"
                    : "has no input that it could overwrite, and its result is "
                      "not inserted anywhere",
        "pass a destination, or use bufferization.materialize_in_destination"};
  }
  remark.message =
      ("cannot eliminate 'tensor.empty': '" +
       blocker.op->getName().getStringRef() + "' " + blocker.message)
          .str();
  remark.suggestion = blocker.suggestion;
  remark.addNote(blocker.op->getLoc(), "the blocking op");
}

LogicalResult
hone::eliminateEmptyTensors(Rewriter &rewriter, const Targets &targets,
                            Report &report,
                            SmallVectorImpl<Operation *> &remainingOps) {
  for (Operation *root : targets.getUnfilteredRoots())
    if (!root->getNumRegions() && !hasTensors(root))
      return report.emitSilenceableError(
          root, "expected a tensor.empty, an op on tensors or an op with "
                "regions, got '" +
                    root->getName().getStringRef() + "'");

  EliminationState state(rewriter, targets, report);
  SmallVector<Operation *> scopes = targets.getScopes();
  auto forEachScope = [&](auto step) {
    for (Operation *scope : scopes) {
      state.coversScope = scope == getScope(scope) && targets.contains(scope);
      step(scope);
    }
  };

  // One placement can open the way for another. The last round changes nothing,
  // which is why a second application does not either.
  constexpr unsigned kMaxRounds = 8;
  DenseSet<Operation *> roots(llvm::from_range, targets.getRoots()), erased;
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    state.inMemorySpace = findTensorsInMemorySpaces(scopes);
    // Callers follow chains into their callees, so all scopes take each step.
    forEachScope([&](Operation *scope) {
      SmallVector<Operation *> ops = collectOps(scope);
      foldSliceOfEmpty(state, ops);
      rematerializeFills(state, ops);
      reuseLastUseOperands(state, scope);
    });
    CalleeDestinations callees(state);
    forEachScope([&](Operation *scope) {
      SmallVector<Operation *> ops = collectOps(scope);
      DestinationForwarder(state, callees, ops).run();
    });
    // Last, since a callee can otherwise still reuse its inputs.
    if (!state.hasChanged)
      callees.addDestinationsOfRepeatedCalls();
    if (!std::exchange(state.hasChanged, false))
      break;
    eraseDeadOps(state, roots, erased);
    erased.clear();
    state.ownedBuffers.clear();
    state.loopInits.clear();
    state.blockers.clear();
  }

  targets.walk([&](Operation *op) {
    if (isa<tensor::EmptyOp>(op))
      remainingOps.push_back(op);
  });
  eraseDeadOps(state, /*preservedOps=*/{}, erased);
  llvm::erase_if(remainingOps,
                 [&](Operation *op) { return erased.contains(op); });
  for (Operation *empty : remainingOps)
    report.addMissedRemark(empty, [&](Remark &remark) {
      FailureReason blocker = state.blockers.lookup(empty);
      explain(empty, erased.contains(blocker.op) ? FailureReason() : blocker,
              remark);
    });
  return success();
}
