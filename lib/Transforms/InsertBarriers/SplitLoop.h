//===- SplitLoop.h - Fission of a mapped loop -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_INSERTBARRIERS_SPLITLOOP_H
#define HONE_LIB_TRANSFORMS_INSERTBARRIERS_SPLITLOOP_H

#include "hone/Transforms/Rewriter.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::hone {

/// For each op of `body`, whether it and the ops after it use only such earlier
/// results of `body` as can be computed again.
BitVector findSplitPositions(Block &body);

/// Moves `first` and the ops after it to a copy of their `scf.forall`, which
/// follows that loop and is returned.
Operation *splitLoopBefore(Rewriter &rewriter, Operation *first);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_INSERTBARRIERS_SPLITLOOP_H
