//===- SignatureEdits.h - Edits of functions and calls ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_UTILS_SIGNATUREEDITS_H
#define HONE_LIB_TRANSFORMS_UTILS_SIGNATUREEDITS_H

#include "hone/Transforms/Rewriter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::hone {

/// Erases arguments that have no uses, and their operands in `calls`.
void eraseFunctionArguments(Rewriter &rewriter, func::FuncOp function,
                            ArrayRef<Operation *> calls,
                            const BitVector &erased);

/// Erases results that no call uses. Each of `calls` becomes its rebuilt op.
void eraseFunctionResults(Rewriter &rewriter, func::FuncOp function,
                          MutableArrayRef<Operation *> calls,
                          const BitVector &erased);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_UTILS_SIGNATUREEDITS_H
