//===- BranchUtils.h - All operands of a branch at once ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_SUPPORT_BRANCHUTILS_H
#define HONE_LIB_SUPPORT_BRANCHUTILS_H

#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/ADT/DepthFirstIterator.h"

namespace mlir {
class RewriterBase;

namespace hone {

using BlockSet = llvm::df_iterator_default_set<Block *>;

/// The blocks that some path from the entry of `region` leads to.
BlockSet getReachableBlocks(Region &region);

// BranchOpInterface reads and writes one successor at a time. For a switch,
// each call takes time, and each write memory, linear in the number of cases.

/// The operands that `branch` forwards to each successor. They go to the last
/// arguments of that block: the branch itself produces any others.
SmallVector<OperandRange, 2> getForwardedOperands(BranchOpInterface branch);

/// Lets `update` edit the values that `branch` forwards to each successor.
void updateForwardedOperands(
    RewriterBase &rewriter, BranchOpInterface branch,
    function_ref<void(Block *successor, SmallVectorImpl<Value> &)> update);

} // namespace hone
} // namespace mlir

#endif // HONE_LIB_SUPPORT_BRANCHUTILS_H
