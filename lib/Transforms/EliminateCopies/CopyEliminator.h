//===- CopyEliminator.h - Replaces staging buffers --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_ELIMINATECOPIES_COPYELIMINATOR_H
#define HONE_LIB_TRANSFORMS_ELIMINATECOPIES_COPYELIMINATOR_H

#include "Analysis/Buffer/MemRefAccesses.h"
#include "hone/Transforms/Copies.h"

namespace mlir::hone {

/// What the steps of `eliminateCopies` share for one scope.
struct CopyEliminationState {
  CopyEliminationState(Rewriter &rewriter, Operation *scope,
                       const Targets &targets, Report &report)
      : rewriter(rewriter), targets(targets), report(report), accesses(scope),
        coversScope(targets.contains(scope)) {}

  bool mayEdit(Operation *op) const {
    return coversScope || targets.contains(op);
  }

  /// Takes `op` out of the IR now. It is erased last, so that no analysis holds
  /// a stale value.
  void deferErasure(Operation *op);

  Rewriter &rewriter;
  const Targets &targets;
  Report &report;
  MemRefAccesses accesses;
  IncrementalDominanceInfo order;
  bool coversScope;
  Block erased;
  /// The values that erased ops used.
  SmallVector<Value> maybeDeadValues;
};

/// Lets the readers of the destination of `copy` read its source, or else the
/// writers of the source write the destination. Returns why not, if neither.
std::string eliminateCopy(CopyEliminationState &state, Operation *copy);

/// Forwards stored values to loads, and erases stores that nothing can read.
void forwardStores(CopyEliminationState &state, Operation *scope);

/// The memref that `op` overwrites whole, if its only other effect is to read.
OpOperand *getOverwrittenOperand(Operation *op);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_ELIMINATECOPIES_COPYELIMINATOR_H
