//===- Deallocation.h - Inserting and simplifying deallocs ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_DEALLOCATION_H
#define HONE_TRANSFORMS_DEALLOCATION_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Frees the buffers that are allocated in `targets` after their last use, and
/// makes the functions in `targets` return buffers that their callers own.
/// `deallocs` receives the new `memref.dealloc` ops.
LogicalResult insertDeallocs(Rewriter &rewriter, const Targets &targets,
                             Report &report,
                             SmallVectorImpl<Operation *> &deallocs);

/// Decides at compile time what the `bufferization.dealloc` ops in `targets`
/// would decide at run time. `remainingOps` receives the deallocs that still
/// decide.
LogicalResult simplifyDeallocs(Rewriter &rewriter, const Targets &targets,
                               Report &report,
                               SmallVectorImpl<Operation *> &remainingOps);

/// Lowers `bufferization.dealloc` and `bufferization.clone` in `targets`.
/// `remainingOps` receives those that have no lowering.
LogicalResult lowerDeallocs(Rewriter &rewriter, const Targets &targets,
                            Report &report,
                            SmallVectorImpl<Operation *> &remainingOps);

/// The `FindScopeFn` of `simplifyDeallocs`.
Operation *findSimplifyDeallocsScope(Operation *root);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_DEALLOCATION_H
