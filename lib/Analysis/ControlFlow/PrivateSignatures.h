//===- PrivateSignatures.h - Values that calls carry ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_PRIVATESIGNATURES_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_PRIVATESIGNATURES_H

#include "hone/Analysis/Targets.h"
#include "hone/Interfaces/CarriedValuesOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::hone {

/// The functions whose signature a rewrite of some targets may change. Each
/// argument and each result is a value that the calls carry.
class PrivateSignatures {
public:
  struct Function {
    func::FuncOp op;
    /// Not empty.
    SmallVector<Operation *> calls;
    /// The index of the first argument. The results follow the arguments.
    unsigned begin;
  };

  PrivateSignatures() = default;
  explicit PrivateSignatures(const Targets &targets);

  /// Callees come before their callers, except in a recursion.
  ArrayRef<Function> getFunctions() const { return functions; }

  unsigned size() const { return carried.size(); }
  const CarriedValue &operator[](unsigned index) const {
    return carried[index];
  }

  /// The index of an argument, or of a result of a call.
  std::optional<unsigned> find(Value value) const;

private:
  SmallVector<Function, 0> functions;
  SmallVector<CarriedValue, 0> carried;
  DenseMap<Value, unsigned> indexOf;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_PRIVATESIGNATURES_H
