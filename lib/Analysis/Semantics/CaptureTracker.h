//===- CaptureTracker.h - References that outlive a use ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_SEMANTICS_CAPTURETRACKER_H
#define HONE_LIB_ANALYSIS_SEMANTICS_CAPTURETRACKER_H

#include "Analysis/Semantics/TransitiveEffects.h"
#include "mlir/IR/Dominance.h"

namespace mlir::hone {

/// How a buffer may be accessed other than by the ops that name it.
struct Captures {
  /// The ops that may access it, or after which an asynchronous access ends.
  SmallVector<Operation *, 0> users;
  /// An op through which it may be accessed at any later time, or null.
  Operation *escape = nullptr;
  /// An op that may free it through a derived value, or null.
  Operation *deallocOp = nullptr;
  /// An external function may keep a pointer to it.
  bool isRetained = false;
  /// Its address is computed as a pointer or an integer.
  bool isAddressTaken = false;
  bool isWritten = false;
};

/// Follows the values that ops derive from a buffer: pointers, tensors, opaque
/// handles, and local tables that any of these is stored in. It describes the
/// IR as it was when it was built.
class CaptureTracker {
public:
  explicit CaptureTracker(TransitiveEffects &effects) : effects(effects) {}

  /// Adds what the owner of `use` captures of its operand, a buffer that is
  /// defined in `definingBlock`. Skips the results that `isKnownAlias` accepts,
  /// whose uses the caller follows itself.
  void trackOperand(OpOperand &use, Block *definingBlock,
                    function_ref<bool(Value)> isKnownAlias, Captures &captures);

  /// Adds the waits of the asynchronous ops from `op` up to the region of
  /// `definingBlock`.
  void trackEnclosingOps(Operation *op, Block *definingBlock,
                         Captures &captures);

  /// Adds the wait of `op` if that is asynchronous.
  void trackCompletion(Operation *op, Block *definingBlock, Captures &captures);

  /// Adds the last op that may use a pointer which an external function has
  /// kept at `op`, in each block from that of `op` up to the region of
  /// `definingBlock`.
  void trackRetention(Operation *op, Block *definingBlock, Captures &captures);

private:
  class Search;

  TransitiveEffects &effects;
  Operation *lastSynchronousOp = nullptr;
  /// The flow edges of each op with regions are listed once.
  DenseSet<Operation *> regionOpsWithEdges;
  DenseMap<std::pair<Operation *, OpOperand *>, SmallVector<Value, 1>>
      flowTargets;
  DominanceInfo dominance;
  IncrementalDominanceInfo order;
  OpFilter unknownAccesses{order, [this](Operation *op) {
                             return !op->hasTrait<OpTrait::IsTerminator>() &&
                                    effects.mayAccessUnknownMemory(op);
                           }};
};

/// Whether `use` is by one of the common ops that only read, write or free the
/// buffer.
bool isPlainAccess(OpOperand &use);

/// Whether the external `callee` may keep or return a reference to its argument
/// `index`.
bool mayCaptureArgument(CallOpInterface call, FunctionOpInterface callee,
                        unsigned index);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_SEMANTICS_CAPTURETRACKER_H
