//===- TransitiveEffects.h - Effects of regions and callees -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_SEMANTICS_TRANSITIVEEFFECTS_H
#define HONE_LIB_ANALYSIS_SEMANTICS_TRANSITIVEEFFECTS_H

#include "Analysis/ControlFlow/IncrementalDominanceInfo.h"
#include "Analysis/ControlFlow/ModuleCache.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::hone {

/// Extends the answers of OpSemantics.h to the ops in the regions of an op and
/// in the functions that it may call. Answers about functions are cached, so
/// edits must neither erase a function nor add such an effect to one.
class TransitiveEffects {
public:
  /// The function that `call` names, with or without a body; else null.
  FunctionOpInterface resolveCallee(CallOpInterface call);

  SymbolTableCollection &getSymbolTables() { return moduleCache->symbolTables; }

  bool mayNotReturn(Operation *op);
  /// Whether `op` may use a pointer that an earlier op has captured.
  bool mayAccessUnknownMemory(Operation *op);
  /// Whether `op` may also access the buffer of a global.
  bool mayAccessNonArgumentMemory(Operation *op);
  bool mayRunConvergentOp(Operation *op);
  bool mayRunThreadDependentOp(Operation *op);
  bool mayAllocateOnHeap(Operation *op);

private:
  using Cache = DenseMap<Operation *, bool>;
  /// Gets an op, and whether it is a call of a function with a body, which is
  /// then searched in turn.
  using Predicate = function_ref<bool(Operation *, bool hasCalleeBody)>;

  bool mayExecute(Operation *root, Cache &cache, Predicate predicate);

  ModuleCacheRef moduleCache;
  Cache nonReturning, accessingUnknownMemory, convergent, allocating,
      accessingGlobals, threadDependent;
};

/// Finds guards: ops that may not return, such as a bounds check that exits.
/// An op that may trap must not move above one.
class Guards {
public:
  /// With `shared`, the guards of many functions search each callee once.
  explicit Guards(IncrementalDominanceInfo &order,
                  TransitiveEffects *shared = nullptr)
      : guards(order,
               [this, shared](Operation *op) {
                 return (shared ? *shared : effects).mayNotReturn(op);
               }),
        effectful(order, std::not_fn(isMemoryEffectFree)) {}

  /// The first guard from `from` up to `to`, which is excluded; else null.
  Operation *findBetween(Operation *from, Operation *to) {
    ArrayRef<Operation *> found = guards.getRange(from, to);
    return found.empty() ? nullptr : found.front();
  }

  /// The ops with effects in the same range.
  ArrayRef<Operation *> getEffectfulOps(Operation *from, Operation *to) {
    return effectful.getRange(from, to);
  }

private:
  TransitiveEffects effects;
  OpFilter guards, effectful;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_SEMANTICS_TRANSITIVEEFFECTS_H
