//===- Copies.h - Eliminating and lowering copies ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_COPIES_H
#define HONE_TRANSFORMS_COPIES_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Marks an allocation that a schedule asked for, whose copies must remain.
constexpr StringLiteral kPromotedAttrName = "hone.promoted";

/// Eliminates the copies of memrefs in `targets` that only stage data, forwards
/// stores to loads, and erases dead stores. `remainingOps` receives the other
/// copies.
LogicalResult eliminateCopies(Rewriter &rewriter, const Targets &targets,
                              Report &report,
                              SmallVectorImpl<Operation *> &remainingOps);

/// Rewrites each `memref.copy` in `targets` that MLIR would lower to a call of
/// its runtime library. Always succeeds.
LogicalResult lowerCopies(Rewriter &rewriter, const Targets &targets,
                          Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_COPIES_H
