//===- PrepareTensors.h - Makes tensor IR bufferizable ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_PREPARETENSORS_H
#define HONE_TRANSFORMS_PREPARETENSORS_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Rewrites elementwise ops on tensors, `linalg.pack` and `linalg.unpack` into
/// ops with destinations, and makes the local changes that save temporaries, in
/// one pass over `targets`.
LogicalResult prepareTensors(Rewriter &rewriter, const Targets &targets,
                             Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_PREPARETENSORS_H
