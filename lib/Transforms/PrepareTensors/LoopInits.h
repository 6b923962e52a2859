//===- LoopInits.h - Loops that work on their init --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PREPARETENSORS_LOOPINITS_H
#define HONE_LIB_TRANSFORMS_PREPARETENSORS_LOOPINITS_H

#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace mlir::hone {

/// Lets a tiled loop nest read its tiles from the tensor that it updates: from
/// its init, or from an input that replaces an undefined init.
void prepareLoopInits(Rewriter &rewriter, LoopLikeOpInterface loop,
                      Report &report);

/// Keeps `loop` from copying a tile of a shared output that is undefined.
void separateUndefinedTiles(Rewriter &rewriter, LoopLikeOpInterface loop);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_PREPARETENSORS_LOOPINITS_H
