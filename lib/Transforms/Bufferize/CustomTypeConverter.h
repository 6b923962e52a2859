//===- CustomTypeConverter.h - Tensors of other dialects --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_BUFFERIZE_CUSTOMTYPECONVERTER_H
#define HONE_LIB_TRANSFORMS_BUFFERIZE_CUSTOMTYPECONVERTER_H

#include "hone/Transforms/Bufferize.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::hone {

/// Converts the values whose type is a `TensorLikeType` but no builtin tensor.
/// MLIR has no way to allocate or copy one, so each op works in place.
class CustomTypeConverter {
public:
  explicit CustomTypeConverter(const BufferizeOptions &options);

  void addTarget(Operation *root, bool convertsSignature);
  /// Rejects what `convert` cannot do.
  LogicalResult check(Report &report);
  /// May follow the conversion of the builtin tensors.
  LogicalResult convert(Rewriter &rewriter);

private:
  Type getBufferType(Type type, Location loc) const;
  LogicalResult checkOp(Operation *op, bool hasWrites, Report &report);
  void convertSignature(Rewriter &rewriter, func::FuncOp function);
  void convertCall(Rewriter &rewriter, func::CallOp call, func::FuncOp callee);

  bool allowsUnknownOps;
  bufferization::BufferizationOptions modelOptions;
  /// The isolated ops around `ops`, which no conversion replaces.
  SetVector<Operation *> scopes;
  SetVector<Operation *> ops, functions;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_BUFFERIZE_CUSTOMTYPECONVERTER_H
