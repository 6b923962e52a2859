//===- OpSemanticsInterface.h - What MLIR cannot declare --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_INTERFACES_OPSEMANTICSINTERFACE_H
#define HONE_INTERFACES_OPSEMANTICSINTERFACE_H

#include "mlir/IR/DialectInterface.h"
#include "llvm/ADT/BitmaskEnum.h"

namespace mlir::hone {
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// Facts about an op that MLIR's interfaces cannot state, or state wrongly.
enum class OpProperty : unsigned {
  None = 0,
  /// Has undefined behaviour for some operands, even if it is `Pure`.
  MayTrap = 1 << 0,
  /// As `MayTrap`, unless all operands after the first are positive constants.
  Divides = 1 << 1,
  /// May end the program.
  MayNotReturn = 1 << 2,
  /// Accesses no buffer and keeps no operand, whatever effects it declares.
  NoMemoryAccess = 1 << 3,
  /// Keeps no reference to an operand, although its effects are unknown.
  NoCapture = 1 << 4,
  /// Uses its operands after it returns, although it has no token result.
  Asynchronous = 1 << 5,
  /// Blocks until the ops that produced its token operands have finished.
  Waits = 1 << 6,
  /// Orders the memory accesses of all threads of a workgroup.
  Barrier = 1 << 7,
  /// Its first operand must bufferize to a row-major buffer without gaps.
  NeedsContiguousBase = 1 << 8,
  /// Reads its tensor operands and writes none, whatever its model says.
  OnlyReadsTensors = 1 << 9,
  /// A loop whose iterations do not overlap, even if it has no iter_arg.
  SequentialLoop = 1 << 10,
  /// Has a result that differs between the threads of a workgroup.
  ThreadDependent = 1 << 11,
  LLVM_MARK_AS_BITMASK_ENUM(ThreadDependent)
};

/// Lets a dialect state the properties of its ops.
class OpSemanticsInterface
    : public DialectInterface::Base<OpSemanticsInterface> {
public:
  explicit OpSemanticsInterface(Dialect *dialect) : Base(dialect) {}

  virtual OpProperty getProperties(Operation *op) const = 0;

  /// For an `Asynchronous` op, a later op in its block after which it has
  /// finished. Null if none is known.
  virtual Operation *findMatchingWait(Operation *op) const { return nullptr; }
};

} // namespace mlir::hone

#endif // HONE_INTERFACES_OPSEMANTICSINTERFACE_H
