//===- OwnershipProver.h - What flags imply of buffers ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_OWNERSHIPPROVER_H
#define HONE_LIB_ANALYSIS_BUFFER_OWNERSHIPPROVER_H

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "mlir/IR/Dominance.h"

namespace mlir::hone {

/// Proves how the `i1` values of a function relate to the buffers beside them,
/// so that ownership never has to be guessed from the form of the IR. It
/// refutes a set of facts by executing each path backwards to a contradiction.
/// Its effort is linear in the scope; past that, proofs fail.
class OwnershipProver {
public:
  explicit OwnershipProver(const BufferAnalysis &analysis);

  /// Whether `base` holds a heap buffer whenever `block` runs.
  bool isOnHeapAt(BaseId base, Block *block);

  /// Whether `base` holds no heap buffer, or that of one of `liveBases`,
  /// whenever `block` runs.
  bool isNeverSoleOwnerAt(BaseId base, ArrayRef<unsigned> liveBases,
                          Block *block);

  /// Whether the operand of a return is a conditional copy that is always a
  /// heap buffer, and another than those of the operands before it.
  bool isOwnedResult(OpOperand &operand);

private:
  struct Fact {
    enum Kind : uint8_t {
      /// The `i1` value `first` is true.
      Flag,
      /// The base buffer value `first` holds a heap buffer.
      OnHeap,
      /// The base buffer values `first` and `second` hold different buffers.
      Differ,
    };
    auto getKey() const {
      return std::tuple(kind, first.getAsOpaquePointer(),
                        second.getAsOpaquePointer(), holds);
    }
    bool operator<(const Fact &other) const {
      return getKey() < other.getKey();
    }

    Kind kind;
    bool holds;
    Value first, second = nullptr;
  };
  using Facts = SmallVector<Fact, 6>;

  bool refute(Facts facts, Block *block = nullptr);
  /// Drops the facts that always hold. Fails if one never does.
  LogicalResult simplify(Facts &facts);
  std::optional<bool> evaluate(const Fact &fact);
  Value findLatestValue(const Facts &facts);
  /// Adds the cases of `facts` just before `value` is defined.
  void stepBack(const Facts &facts, Value value, SmallVectorImpl<Facts> &cases);
  void stepBackOverFlag(const Facts &facts, Value flag,
                        SmallVectorImpl<Facts> &cases);
  void stepBackOverBase(const Facts &facts, Value value,
                        SmallVectorImpl<Facts> &cases);
  void stepBackOverPhi(const Facts &facts, Value phi,
                       SmallVectorImpl<Facts> &cases);

  const BufferAnalysis &analysis;
  const BufferOrigins &origins;
  DominanceInfo dominance;
  std::optional<ValueFlow> flagFlow;
  BitVector mayBeOnHeap, mayBeOffHeap;
  int64_t remainingSteps;
};

/// Whether `op` is a conditional whose first region only yields a buffer. That
/// is how a function returns a buffer if it owns it, and a copy otherwise.
bool isConditionalCopy(Operation *op);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_OWNERSHIPPROVER_H
