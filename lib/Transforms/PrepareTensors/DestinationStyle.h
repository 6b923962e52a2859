//===- DestinationStyle.h - Gives ops a destination -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PREPARETENSORS_DESTINATIONSTYLE_H
#define HONE_LIB_TRANSFORMS_PREPARETENSORS_DESTINATIONSTYLE_H

#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Whether `op` is a scalar op, such as `arith.addf`, applied to tensors.
bool isElementwiseOnTensors(Operation *op);

/// Replaces such an op, a `tensor.generate`, a `linalg.pack` or a
/// `linalg.unpack` by ops that have destinations and bufferization models.
void lowerToDestinationStyle(Rewriter &rewriter, Operation *op);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_PREPARETENSORS_DESTINATIONSTYLE_H
