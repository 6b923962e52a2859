//===- MemRefAliasSets.h - Memrefs that tensors may live in -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_MEMREFALIASSETS_H
#define HONE_LIB_ANALYSIS_TENSOR_MEMREFALIASSETS_H

#include "Analysis/ControlFlow/ProgramOrder.h"
#include "Analysis/Semantics/TransitiveEffects.h"

namespace mlir::hone {

/// Splits the memrefs of a program order into sets that may view the same
/// buffer. In-place decisions need this where `to_tensor` and `to_buffer` tie
/// tensors to memrefs.
class MemRefAliasSets {
public:
  struct Set {
    /// The operands that hold a member, in program order.
    SmallVector<std::pair<ProgramIndex, OpOperand *>, 0> uses;
    /// When the earliest allocation or block argument in the set is defined.
    ProgramIndex start = ~0u;
    /// Whether memrefs outside the set may view the same buffer.
    bool isShared = false;
    bool isWritten = false;
    /// A function returns a member.
    bool isReturned = false;
    /// A pointer, a table or an asynchronous op may refer to the buffer.
    bool isCaptured = false;
    /// Such a reference may be used at any later time.
    bool escapes = false;
    /// Otherwise, the last time at which it may be used.
    ProgramIndex capturedUntil = 0;
  };

  MemRefAliasSets(const ProgramOrder &order, TransitiveEffects &effects);

  /// The set of a memref that an op of the program order defines or uses.
  const Set *lookup(Value memref) const { return &sets[setOf.at(memref)]; }

private:
  DenseMap<Value, unsigned> setOf;
  SmallVector<Set, 0> sets;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_MEMREFALIASSETS_H
