//===- ResultSizes.h - Sizes of results from arguments ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_RESULTSIZES_H
#define HONE_LIB_ANALYSIS_TENSOR_RESULTSIZES_H

#include "Analysis/Semantics/TransitiveEffects.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::hone {

/// Computes the dynamic sizes of tensor results before their function is
/// called. An answer describes the function as it was when it was first asked
/// for, and holds no reference to it.
class ResultSizes {
public:
  /// Whether the sizes of the ranked tensor that `function` returns at `index`
  /// follow from its arguments.
  bool areKnown(func::FuncOp function, unsigned index) {
    auto type = dyn_cast<RankedTensorType>(function.getResultTypes()[index]);
    return type && (type.hasStaticShape() || getComputation(function, index));
  }

  /// Whether the result at `index` always has the sizes of `argument`, which
  /// has its type.
  bool areEqual(func::FuncOp function, unsigned index, BlockArgument argument);

  /// Builds the dynamic sizes of a result for which `areKnown` held, for a call
  /// with `operands`.
  SmallVector<Value> build(OpBuilder &builder, func::FuncOp function,
                           unsigned index, ValueRange operands);

private:
  class Resolver;

  /// A block that takes the arguments, and returns the dynamic sizes.
  Block *getComputation(func::FuncOp function, unsigned index);

  DenseMap<std::pair<Operation *, unsigned>, std::unique_ptr<Block>>
      computations;
  TransitiveEffects effects;
  unsigned callDepth = 0;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_RESULTSIZES_H
