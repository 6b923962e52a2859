//===- CallSites.h - The calls of each function -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_CALLSITES_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_CALLSITES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::hone {

/// The uses of functions in the outermost op. The first query collects them.
class CallSites {
public:
  /// The direct calls of `function`; none if it has any other use.
  std::optional<ArrayRef<Operation *>> getCalls(Operation *function);
  /// The direct calls of `function`, whatever other uses it has.
  ArrayRef<Operation *> getDirectCalls(Operation *function);
  /// The functions beside or around `op` that are used other than by calls.
  ArrayRef<Operation *> getAddressTakenFunctions(Operation *op);

  struct Table {
    /// Collects the uses around `op`, or applies the edits since then.
    void update(Operation *op, SymbolTableCollection &symbolTables);

    bool isCollected = false;
    DenseMap<Operation *, SmallVector<Operation *, 0>> calls;
    DenseMap<Operation *, Operation *> callees;
    SetVector<Operation *> addressTaken;
    /// Calls, since the last update.
    SetVector<Operation *> inserted;
    SmallVector<Operation *> erased;
  };

private:
  /// That of the active `ModuleCache`, or else `own`.
  Table &getTable(Operation *op);

  Table own;
};

SmallVector<func::ReturnOp, 1> getReturns(func::FuncOp function);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_CALLSITES_H
