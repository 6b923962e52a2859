//===- BufferUpdates.h - Stores to the buffer of a tensor -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PREPARETENSORS_BUFFERUPDATES_H
#define HONE_LIB_TRANSFORMS_PREPARETENSORS_BUFFERUPDATES_H

#include "Analysis/ControlFlow/IncrementalDominanceInfo.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace mlir::hone {

/// Importers spell a scatter as a `to_buffer`, stores and a `to_tensor`. Moves
/// those below the reads of the old tensor, which would otherwise need a copy.
void sinkBufferUpdate(Rewriter &rewriter, bufferization::ToBufferOp toBuffer,
                      IncrementalDominanceInfo &order, Report &report);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_PREPARETENSORS_BUFFERUPDATES_H
