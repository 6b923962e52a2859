//===- MergeBlocks.h - Merge equivalent blocks ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_MERGEBLOCKS_H
#define HONE_TRANSFORMS_MERGEBLOCKS_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

#include <functional>

namespace mlir::hone {

struct MergeBlocksOptions {
  /// No block gains more arguments than this.
  unsigned maxNewArguments = 8;
  /// Never pass a constant operand through a new argument.
  bool keepConstants = false;
  /// If set, a block that holds an op that it accepts is never merged.
  std::function<bool(Operation *)> isExcludedOp;
  /// If set, no new argument has a type that it accepts.
  std::function<bool(Type)> isExcludedType;
};

/// Merges the blocks in `targets` that differ only in operands, and drops block
/// arguments that are unused, repeated or constant. Always succeeds.
LogicalResult mergeBlocks(Rewriter &rewriter, const Targets &targets,
                          const MergeBlocksOptions &options, Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_MERGEBLOCKS_H
