//===- FoldDataMovement.h - Reads through indexing maps ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_FOLDDATAMOVEMENT_H
#define HONE_TRANSFORMS_FOLDDATAMOVEMENT_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Lets linalg ops read the source of a transpose, a broadcast or a copy of a
/// tensor, where that op or all its readers are in `targets`. Always succeeds.
LogicalResult foldDataMovement(Rewriter &rewriter, const Targets &targets,
                               Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_FOLDDATAMOVEMENT_H
