//===- EliminateEmptyTensors.h - Finds destinations -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_ELIMINATEEMPTYTENSORS_H
#define HONE_TRANSFORMS_ELIMINATEEMPTYTENSORS_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Replaces uses of `tensor.empty` by the destination of the result: a
/// slice of the tensor that it is inserted into, an input at its last use, or
/// the tensor that a loop carries. `remainingOps` gets the `tensor.empty` ops
/// that remain in `targets`.
LogicalResult eliminateEmptyTensors(Rewriter &rewriter, const Targets &targets,
                                    Report &report,
                                    SmallVectorImpl<Operation *> &remainingOps);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_ELIMINATEEMPTYTENSORS_H
