//===- SizeConversion.h - Sizes from and to IR ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PLANMEMORY_SIZECONVERSION_H
#define HONE_LIB_TRANSFORMS_PLANMEMORY_SIZECONVERSION_H

#include "Transforms/PlanMemory/SizeExpr.h"
#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/Builders.h"

namespace mlir::hone::planning {

/// Finds the size expressions of values in the IR.
class SizeAnalysis {
public:
  /// With `prefersBounds`, a size with a constant bound is taken to have that
  /// value, even if it could be computed from the arguments.
  SizeAnalysis(SizeTable &table, bool prefersBounds)
      : table(table), prefersBounds(prefersBounds) {}

  /// Also appends the dynamic sizes of the ranked `buffer` to `dynamicSizes`.
  SizeExpr getExactBytes(Value buffer, SmallVectorImpl<SizeExpr> &dynamicSizes);

  /// These give at least the value that they name, and no negative one.
  SizeExpr getAllocationBytes(Operation *allocation);
  /// `calleeBytes` is in terms of the arguments of the function that `call`
  /// calls.
  SizeExpr getBytesAtCall(Operation *call, SizeExpr calleeBytes);
  /// The number of iterations in each dimension of a parallel loop; empty if
  /// one is unknown.
  SmallVector<SizeExpr> getTripCounts(Operation *loop);

private:
  /// Bounds the recursion. Results are cached, so chains of any length are
  /// understood when they are asked for in order.
  static constexpr unsigned kMaxDepth = 16;

  /// These give the exact value.
  SizeExpr getIndex(OpFoldResult index, unsigned depth = kMaxDepth);
  SizeExpr getDimension(Value buffer, int64_t dimension,
                        unsigned depth = kMaxDepth);
  SizeExpr computeIndex(Value index, unsigned depth);
  SizeExpr computeDimension(Value buffer, int64_t dimension, unsigned depth);
  SizeExpr evaluate(AffineExpr expr, ArrayRef<SizeExpr> operands,
                    unsigned dimCount);
  SizeExpr applyBound(SizeExpr size);
  SizeExpr getBound(OpFoldResult index);
  SizeExpr getDimensionBound(Value buffer, int64_t dimension);

  SizeTable &table;
  bool prefersBounds;
  /// By value and dimension, which is -1 for an index.
  DenseMap<std::pair<Value, int64_t>, SizeExpr> cache;
};

/// Builds the ops that compute size expressions, each once.
class SizeEmitter {
public:
  /// `arguments` stand for those of the function that the expressions are of.
  SizeEmitter(OpBuilder &builder, Location loc, ValueRange arguments)
      : builder(builder), loc(loc), arguments(arguments) {}

  /// Builds what no earlier call has built, at the insertion point. A constant
  /// is built each time.
  Value emit(SizeExpr size);

private:
  Value createOps(const SizeNode &node);

  OpBuilder &builder;
  Location loc;
  SmallVector<Value> arguments;
  DenseMap<SizeExpr, Value> values;
};

} // namespace mlir::hone::planning

#endif // HONE_LIB_TRANSFORMS_PLANMEMORY_SIZECONVERSION_H
