//===- MemoryDependences.h --------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_MEMORYDEPENDENCES_H
#define HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_MEMORYDEPENDENCES_H

#include "Analysis/Buffer/BufferFunctionSummaries.h"
#include "Analysis/Buffer/BufferOrigins.h"
#include "Transforms/EliminateEmptyTensors/EliminationState.h"

namespace mlir::hone::empty_elimination {

/// Finds the ops with effects that rule out writing to a destination early.
/// Only pure ops move meanwhile, so it lists the others once.
class MemoryDependences {
public:
  MemoryDependences(EliminationState &state, ArrayRef<Operation *> opsOfScope);

  /// A guard from `from` up to `to`, which may be what keeps `to` in
  /// bounds.
  FailureReason findInterveningGuard(Operation *from, Operation *to);

  /// An op that may see or change the memref destination of `materialize`, if
  /// it were written from `from` on.
  FailureReason findInterveningAccess(Operation *from, Operation *materialize);

private:
  const BufferOrigins &getOrigins(Operation *op);
  Value getBase(Value memref, Operation *user);

  EliminationState &state;
  BufferFunctionSummaries calls;
  std::optional<BufferOrigins> origins;

  /// `to_tensor` ops: all by base, and those that promise nothing.
  DenseMap<Value, Operation *> viewOfBase;
  SmallVector<Operation *> unrestrictedViews;
  /// The number of materializations in each base.
  DenseMap<Value, unsigned> numMaterializations;
  /// The ops with effects that promise nothing of their buffers.
  OpFilter unrestrictedOps;
};

} // namespace mlir::hone::empty_elimination

#endif // HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_MEMORYDEPENDENCES_H
