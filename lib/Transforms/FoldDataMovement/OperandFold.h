//===- OperandFold.h - Folds a copy into one reader -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_FOLDDATAMOVEMENT_OPERANDFOLD_H
#define HONE_LIB_TRANSFORMS_FOLDDATAMOVEMENT_OPERANDFOLD_H

#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::hone {

/// Whether `op` only adds or drops dimensions of size 1.
bool isUnitReshape(Operation *op);

/// Whether `op` transposes, broadcasts or copies a tensor into a temporary.
bool isDataMovement(Operation *op);

/// How an input of a linalg op can read the source of `producer`, such an op,
/// instead of its result. Unit reshapes and a slice may be between.
class OperandFold {
public:
  OperandFold(Operation *producer, OpOperand &input);

  /// Why the fold is illegal or slower; empty if it is neither. With
  /// `hasOtherReaders`, the source would be read several times.
  StringRef check(bool hasOtherReaders) const;

  /// Whether the reader can remain the op that it is.
  bool keepsOpName() const {
    return isa<linalg::GenericOp>(reader) || namedMap;
  }

  /// Returns the reader, which may have become a `linalg.generic`.
  Operation *apply(Rewriter &rewriter) const;

private:
  /// How the reader indexes one dimension of a tensor.
  struct Subscript {
    AffineExpr expr;
    /// The slice that `expr` is relative to, if there is one.
    std::optional<Range> range = std::nullopt;
  };
  using Subscripts = SmallVector<Subscript, 4>;

  AffineMap getSourceMap() const;
  AffineMap findNamedMap() const;
  double getInnerStride(Value tensor, const Subscripts &subscripts) const;
  bool readsElementsOnce() const;
  Value createOperand(Rewriter &rewriter) const;

  Operation *producer;
  Value source;
  mutable linalg::LinalgOp reader;
  unsigned operandIndex;
  SmallVector<int64_t> loopRanges;
  /// Of the result and of the source of `producer`.
  Subscripts resultSubscripts, sourceSubscripts;
  /// The shape of the slice of the source that is read.
  SmallVector<int64_t> shape;
  /// The map with which a named reader can take the source, or null.
  AffineMap namedMap;
};

/// Folds the transposes that only the matmul `op` uses, if it keeps its name.
void foldTransposedOperands(Rewriter &rewriter, Operation *op, Report &report);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_FOLDDATAMOVEMENT_OPERANDFOLD_H
