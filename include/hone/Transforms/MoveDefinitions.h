//===- MoveDefinitions.h - Moves pure producers up --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_MOVEDEFINITIONS_H
#define HONE_TRANSFORMS_MOVEDEFINITIONS_H

#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Makes `values` available before `point`, or fails and moves nothing.
LogicalResult moveDefinitions(Rewriter &rewriter, ValueRange values,
                              Operation *point, Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_MOVEDEFINITIONS_H
