//===- OpRebuildUtils.h - More or fewer operands and results ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_UTILS_OPREBUILDUTILS_H
#define HONE_LIB_TRANSFORMS_UTILS_OPREBUILDUTILS_H

#include "hone/Transforms/Rewriter.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::hone {

/// Recreates `op` at the insertion point. Its blocks, attributes and handles
/// move there; its results keep their uses. Unlike
/// `RewriterBase::eraseOpResults`, this does not convert properties to
/// attributes and back.
Operation *rebuildOp(Rewriter &rewriter, Operation *op, TypeRange resultTypes,
                     ValueRange operands);

/// Adds `value` to the last group of operands of `op`.
void appendOperand(Rewriter &rewriter, Operation *op, Value value);
void eraseOperands(Rewriter &rewriter, Operation *op, const BitVector &erased);

/// Adds a last argument to `function`, and returns it. Each of `calls` passes
/// what `createOperand` builds before it.
Value appendArgument(Rewriter &rewriter, FunctionOpInterface function,
                     Type type, DictionaryAttr attributes,
                     ArrayRef<Operation *> calls,
                     function_ref<Value(Operation *)> createOperand);

/// Rebuilds `op` with more results, and returns those.
ResultRange appendResults(Rewriter &rewriter, Operation *op, TypeRange types);
/// Rebuilds `op` without some unused results, and returns the new op.
Operation *eraseResults(Rewriter &rewriter, Operation *op,
                        const BitVector &erased);

/// Erases the ops without effects that only served `values`.
void eraseUnusedProducers(Rewriter &rewriter, ArrayRef<Value> values);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_UTILS_OPREBUILDUTILS_H
