//===- DeallocPlacement.h - Deallocs after last uses ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_DEALLOCATION_DEALLOCPLACEMENT_H
#define HONE_LIB_TRANSFORMS_DEALLOCATION_DEALLOCPLACEMENT_H

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace mlir::hone {

struct DeallocPlacementOptions {
  /// Whether the buffers of an origin should be freed.
  function_ref<bool(Value)> shouldFree;
  /// Whether a returned operand must be a buffer that only its receiver owns.
  function_ref<bool(OpOperand &)> mustBeOwned;
};

/// The origins whose buffers can and should be freed.
BitVector findOwnedOrigins(const BufferAnalysis &analysis,
                           DeallocPlacementOptions scope);
/// Warns of a buffer that gets no dealloc, unless the program sees to it.
void reportLeak(const BufferAnalysis &analysis, BaseId base, Report &report);

/// Frees the buffers of the scope of `analysis`, which it leaves stale.
void placeDeallocs(Rewriter &rewriter, const BufferAnalysis &analysis,
                   DeallocPlacementOptions scope, Report &report,
                   SmallVectorImpl<Operation *> &deallocs);

/// If `deallocs`, which are all those of the scope, and their flags do nothing
/// but free the scope's own buffers, erases them and inserts new deallocs.
/// Carried flags are left unused. Otherwise fails and changes nothing.
///
/// Upstream's ownership pass keeps every buffer until its block ends, when many
/// may alias. No local rule undoes that.
LogicalResult replaceOwnership(Rewriter &rewriter,
                               const BufferAnalysis &analysis,
                               ArrayRef<bufferization::DeallocOp> deallocs,
                               Report &report,
                               SmallVectorImpl<Operation *> &inserted);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_DEALLOCATION_DEALLOCPLACEMENT_H
