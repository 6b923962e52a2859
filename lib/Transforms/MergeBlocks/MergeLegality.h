//===- MergeLegality.h - What may be merged ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_MERGEBLOCKS_MERGELEGALITY_H
#define HONE_LIB_TRANSFORMS_MERGEBLOCKS_MERGELEGALITY_H

#include "Analysis/Semantics/TransitiveEffects.h"
#include "hone/Transforms/MergeBlocks.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::hone {

/// The limits on merging that no MLIR interface or verifier states.
class MergeLegality {
public:
  explicit MergeLegality(const MergeBlocksOptions &options)
      : options(options) {}

  /// Why `op` must not be merged with its equivalent; empty if it may be.
  StringRef checkLegality(Operation *op);

  /// Whether a new block argument may take the place of `operand`.
  /// `blockHasAffineOps` says that its block holds an op for which
  /// `hasAffineOperands` holds.
  bool mayBecomeArgument(OpOperand &operand, bool blockHasAffineOps) const;

  static bool hasAffineOperands(Operation *op);

  /// Whether `branch` can pass `value` to a successor.
  static bool canForward(Operation *branch, Value value);

private:
  const MergeBlocksOptions &options;
  TransitiveEffects effects;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_MERGEBLOCKS_MERGELEGALITY_H
