//===- CleanupBlocks.h - Deallocs that edges share --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_DEALLOCATION_CLEANUPBLOCKS_H
#define HONE_LIB_TRANSFORMS_DEALLOCATION_CLEANUPBLOCKS_H

#include "Analysis/Buffer/BufferLiveness.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Lets edges with one destination share their deallocs, as the error paths of
/// C functions do: the block of an edge frees what only that edge kills, and
/// branches to the block of an edge that kills the rest.
class CleanupBlocks {
public:
  /// Calls `addKill` for the kills on the edges that share nothing.
  CleanupBlocks(const BufferLiveness &liveness,
                function_ref<void(BufferLiveness::KillPoint)> addKill);

  /// Creates the blocks, and calls `createDealloc` in them.
  void createBlocks(Rewriter &rewriter,
                    function_ref<void(BaseId)> createDealloc);
  /// Gives the blocks their arguments and terminators, and redirects the edges.
  void commit(Rewriter &rewriter);

private:
  struct Cleanup {
    BufferLiveness::BulkKill kill;
    /// The return that ends the successor, if the block goes after that.
    Operation *returnOp;
    std::optional<unsigned> parent = std::nullopt;
    bool isShared = false;
    Block *block = nullptr;
  };

  IndexSetTable &sets;
  /// Each comes after its parent.
  SmallVector<Cleanup, 0> cleanups;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_DEALLOCATION_CLEANUPBLOCKS_H
