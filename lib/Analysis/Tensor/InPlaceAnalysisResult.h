//===- InPlaceAnalysisResult.h ----------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_INPLACEANALYSISRESULT_H
#define HONE_LIB_ANALYSIS_TENSOR_INPLACEANALYSISRESULT_H

#include "Analysis/Tensor/TensorUseDefGraph.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::hone {

/// Why a tensor needs a buffer of its own.
struct Conflict {
  enum Kind : uint8_t {
    /// `other` reads what `write` would overwrite.
    ReadAfterWrite,
    /// `other` defines a buffer that must not be written.
    ReadOnly,
    /// All iterations of the parallel loop `other` would write one buffer.
    ParallelWrite,
    /// The next iteration would overwrite the result while it is carried.
    LoopCarriedDependence,
    /// `other`, which is running, holds the same buffer.
    AliasesActiveOperand,
    /// A loop would go on to overwrite a tensor from outside of it.
    YieldsValueDefinedAbove,
    /// A loop would carry one buffer twice, and overwrite it.
    AliasingYields,
    /// The tensor views memory that `write` may change.
    MemRefClobbered,
    /// `write` lets the buffer be accessed at any later time.
    Escapes,
    /// The analysis gave up, to stay linear.
    AnalysisLimitExceeded,
  };
  /// An op, as far as it outlives its rewrite.
  struct OpSnapshot {
    OpSnapshot(Operation *op) : location(op->getLoc()), name(op->getName()) {}
    Location location;
    OperationName name;
  };

  Kind kind;
  OpSnapshot write, other;
};

enum class UseAction : uint8_t {
  InPlace,
  /// The use gets a new buffer, with the contents if they are needed.
  OutOfPlace,
  /// For the source of an insertion, a yield or a return: it is already where
  /// it is to go, unless a layout made it move.
  ElideCopyIfSameBuffer,
  /// As `ElideCopyIfSameBuffer`, and nothing has written there: no copy in
  /// any case.
  ElideCopy,
};

/// A tensor is copied at its definition, so that a larger one need not be.
struct CopyAtDefinition {
  /// The uses that get the copy; all of them if this is empty.
  SmallVector<UseId> uses;
  Conflict conflict;
};

/// A copy that goes away if `readers` move above `write`.
struct ReadHoistCandidate {
  Operation *write;
  SmallVector<Operation *, 2> readers;
};

/// The in-place decisions for one tensor graph.
struct InPlaceAnalysisResult {
  /// Whether `use` gets another buffer than its tensor was defined in.
  bool isCopied(UseId use) const {
    return actions[use] == UseAction::OutOfPlace ||
           redirectedUses.contains(use);
  }

  IndexedVector<UseId, UseAction> actions;
  /// The uses that get a copy which is made at the definition of their tensor.
  DenseSet<UseId> redirectedUses;
  DenseMap<UseId, Conflict> conflicts;
  DenseMap<NodeId, SmallVector<CopyAtDefinition, 1>> definitionCopies;
  /// The iter_args that hold the same buffer on every iteration.
  llvm::BitVector isEquivalentToYield;

  TensorFunctionSummary summary;
  /// The uses that leave the root, by position of the result.
  SmallVector<SmallVector<UseId, 1>> returned;
  SmallVector<ReadHoistCandidate, 0> hoists;
  /// Reads of a shared output that other threads may write. The plan is valid
  /// only if there are none: they must read the loop's init instead.
  SmallVector<OpOperand *> racingReads;
  /// A write that must be in place and cannot.
  std::optional<std::pair<Operation *, Conflict>> failure;
};

struct InPlaceOptions {
  /// Whether the root may overwrite an argument or a captured tensor.
  function_ref<bool(Value)> isWritable;
  SummaryFn getSummary;
  TransitiveEffects &effects;
  /// Callers rely on the summary, which cannot describe a view of a memref.
  bool hasCallers = false;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_INPLACEANALYSISRESULT_H
