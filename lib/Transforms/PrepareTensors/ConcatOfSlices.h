//===- ConcatOfSlices.h - Concats of updated slices -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PREPARETENSORS_CONCATOFSLICES_H
#define HONE_LIB_TRANSFORMS_PREPARETENSORS_CONCATOFSLICES_H

#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::hone {

/// If `concat` joins updated slices of one tensor in their original order,
/// replaces it by insertions into that tensor, which can be in place.
void reinsertSlices(Rewriter &rewriter, tensor::ConcatOp concat,
                    Report &report);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_PREPARETENSORS_CONCATOFSLICES_H
