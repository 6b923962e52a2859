//===- EliminationState.h - What the steps of elimination share -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_ELIMINATIONSTATE_H
#define HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_ELIMINATIONSTATE_H

// Any tensor of the right shape may stand in for an empty one, so on tensors
// only shapes, guards and dominance decide what is legal. Liveness decides what
// is profitable: where a guess is wrong, bufferization allocates what the
// `tensor.empty` would have. A memref destination is the exception, and needs
// proof.

#include "Analysis/ControlFlow/IncrementalDominanceInfo.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "Analysis/Subset/Accesses.h"
#include "hone/Transforms/EliminateEmptyTensors.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::hone::empty_elimination {

/// What keeps a result from a destination.
struct FailureReason {
  Operation *op = nullptr;
  /// The end of a sentence about `op`.
  StringRef message = {};
  StringRef suggestion = {};

  explicit operator bool() const { return op; }
};

struct EliminationState {
  EliminationState(Rewriter &rewriter, const Targets &targets, Report &report)
      : rewriter(rewriter), targets(targets), report(report) {}

  bool mayEdit(Operation *op) const {
    return coversScope || (op && targets.contains(op));
  }

  /// Sets `use` to `value`. What it held goes after the round, if that is dead
  /// then.
  void replaceUse(OpOperand &use, Value value);

  /// Whether `user` may run once `op` has started. `op` must run once for a
  /// value that `user` uses.
  bool mayExecuteAfter(Operation *user, Operation *op);

  /// The size of `tensor` in `dimension` as the ops that made it were given it;
  /// null if they were not.
  OpFoldResult findSize(Value tensor, int64_t dimension);
  /// As `findSize`, or else a new `tensor.dim`.
  OpFoldResult getSize(Value tensor, int64_t dimension);
  /// The operand whose buffer `result` is written to, if there is one.
  OpOperand *getDestination(Value result);

  Rewriter &rewriter;
  const Targets &targets;
  Report &report;
  IncrementalDominanceInfo order;
  Guards guards{order};
  bool coversScope = false;
  bool hasChanged = false;

  /// The tensors that will have a whole buffer that only this function knows.
  /// It is new (null), or the one that a loop carries in the given argument.
  DenseMap<Value, Value> ownedBuffers;
  /// For the results of loops that update a tensor in place, its init.
  DenseMap<Value, OpOperand *> loopInits;
  /// The tensors whose buffer may be in a memory space that the program chose.
  DenseSet<Value> inMemorySpace;
  /// Materializations that have passed their `restrict` on to a `to_tensor`.
  DenseSet<Operation *> wasRestrict;
  /// By `tensor.empty`, for the report.
  DenseMap<Operation *, FailureReason> blockers;
  /// Nothing is erased before the end of a round, so that no map holds a stale
  /// key.
  SmallVector<Operation *> maybeDead;
};

/// Whether the op neither reads nor keeps any element of `destination`.
bool isOverwritten(OpOperand &destination);

/// Whether the owner of `input` could write to it in place of `destination`.
bool isReusableInput(OpOperand &input, OpOperand &destination);

/// Replaces the tiles that fusion takes of a `tensor.empty` by `tensor.empty`
/// ops of their size.
void foldSliceOfEmpty(EliminationState &state, ArrayRef<Operation *> ops);

/// Gives each op that starts from a shared fill or a splat a fill of its own.
void rematerializeFills(EliminationState &state, ArrayRef<Operation *> ops);

/// Lets ops write over inputs and carried tensors at their last use. Also fills
/// `ownedBuffers` and `loopInits`.
void reuseLastUseOperands(EliminationState &state, Operation *scope);

/// Rewrites a concat or a pad as insertions into a `tensor.empty`, and returns
/// them.
bool canDecompose(const EliminationState &state, Operation *op);
SmallVector<Operation *> decompose(EliminationState &state, Operation *op);

/// Sorts a chain of disjoint insertions by when their sources are computed.
void sortInsertions(EliminationState &state,
                    MutableArrayRef<Operation *> chain);

} // namespace mlir::hone::empty_elimination

#endif // HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_ELIMINATIONSTATE_H
