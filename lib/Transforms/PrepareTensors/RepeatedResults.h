//===- RepeatedResults.h - A tensor returned twice --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PREPARETENSORS_REPEATEDRESULTS_H
#define HONE_LIB_TRANSFORMS_PREPARETENSORS_REPEATEDRESULTS_H

#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::hone {

/// A public function must not return one buffer twice. If a `linalg.generic`
/// makes the tensor, it can write a second result instead of a later copy.
void duplicateRepeatedResults(Rewriter &rewriter, func::ReturnOp op,
                              Report &report);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_PREPARETENSORS_REPEATEDRESULTS_H
