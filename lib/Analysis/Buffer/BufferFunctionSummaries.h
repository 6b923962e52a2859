//===- BufferFunctionSummaries.h - What calls do to buffers -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_BUFFERFUNCTIONSUMMARIES_H
#define HONE_LIB_ANALYSIS_BUFFER_BUFFERFUNCTIONSUMMARIES_H

#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <optional>

namespace mlir::hone {

struct BufferAnalysis;

/// What may become of a buffer, as a set of bits.
struct BufferEffect {
  enum : uint8_t {
    Escapes = 1 << 0,
    Freed = 1 << 1,
    Reallocated = 1 << 2,
    Returned = 1 << 3,
    /// Freed under a flag, which by the ABI is false for an argument.
    FreedIfOwned = 1 << 4,
    /// An external function may keep a pointer to it, for use by later calls.
    Retained = 1 << 5,
    /// Its address is computed.
    AddressTaken = 1 << 6,
    /// An op assumes that it shares its allocation with no other buffer.
    AssumedDistinct = 1 << 7,
  };
};

/// What a function does with the buffers that it takes and returns.
struct BufferFunctionSummary {
  /// By default, what the usual ABI says: a fresh buffer for the caller.
  struct Result {
    static constexpr int64_t kUnknownSize = INT64_MAX;

    bool mayBeFresh = true;
    /// It may be of unknown origin.
    bool mayBeExternal = false;
    /// It may be fresh, and yet not the caller's to free.
    bool isCaptured = false;
    /// Its aligned pointer may differ from that of the buffer that it views.
    bool mayHavePointerOffset = false;
    /// An external function may have kept a pointer to it.
    bool isRetained = false;
    /// It may be any argument that the function returns or retains, and any
    /// other such result. Lists of those would be quadratic, and are left
    /// empty.
    bool isApproximate = false;
    /// The most bytes that its allocation has if it is fresh.
    int64_t maxBytes = kUnknownSize;
    /// The `memref.global` ops that it may be.
    SmallVector<Operation *, 0> globals;
    /// The arguments that it may be.
    SmallVector<unsigned, 1> arguments;
    /// The earlier results whose fresh buffer it may share.
    SmallVector<unsigned, 1> results;
    /// An earlier result whose allocation it always shares.
    std::optional<unsigned> sameAsResult;

    bool isAlwaysArgument() const {
      return !mayBeFresh && !mayBeExternal && !isApproximate &&
             globals.empty() && arguments.size() == 1;
    }
    bool isCallerOwned() const {
      return !mayBeExternal && !isApproximate && arguments.empty() &&
             globals.empty() && results.empty() && !sameAsResult;
    }
  };

  SmallVector<uint8_t> argumentEffects;
  SmallVector<Result, 1> results;
};

/// Analyses the buffers of some scopes and of what they call, callees first.
class BufferFunctionSummaries {
public:
  /// Amends a summary to what will hold once the function has been edited.
  /// Returns true when it decides to edit the function, at most once for each.
  using AdjustFn =
      function_ref<bool(FunctionOpInterface, BufferFunctionSummary &)>;

  /// Calls `visit` for each of `scopes`. It may edit the scope that it is
  /// given, and returns whether the summary must then be recreated.
  static void analyze(ArrayRef<Operation *> scopes,
                      function_ref<bool(BufferAnalysis &)> visit,
                      AdjustFn adjust = nullptr);

  uint8_t getEffects(CallOpInterface call, OpOperand &operand) const;
  /// If `operand` is an argument of the launch of a kernel with a body, what
  /// that kernel does with it.
  std::optional<uint8_t> getKernelEffects(OpOperand &operand) const;
  const BufferFunctionSummary::Result &getResult(OpResult result) const;

  /// Whether each call passes a heap buffer for `argument`, and is the last use
  /// of it.
  bool isLastUseInAllCallers(BlockArgument argument) const;
  TransitiveEffects &getTransitiveEffects() const { return effects; }

private:
  const BufferFunctionSummary *lookup(Operation *call) const;

  DenseMap<Operation *, Operation *> callees;
  DenseMap<Operation *, BufferFunctionSummary> summaries;
  /// The functions that a call through a value may reach.
  ArrayRef<Operation *> indirectCallees;
  /// Otherwise, each result of a call is of unknown origin.
  bool isAnalyzed = false;
  mutable TransitiveEffects effects;
  mutable CallSites callSites;
};

/// The summary of the function that `analysis` describes, as it stands.
BufferFunctionSummary summarize(const BufferAnalysis &analysis);

/// The bytes of the allocation of the heap origin `value`, or `kUnknownSize`.
int64_t getAllocationSize(Value value, const BufferFunctionSummaries &calls);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_BUFFERFUNCTIONSUMMARIES_H
