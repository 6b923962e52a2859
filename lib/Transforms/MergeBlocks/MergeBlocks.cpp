//===- MergeBlocks.cpp - Merge equivalent blocks --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/MergeBlocks.h"
#include "Support/BranchUtils.h"
#include "Transforms/MergeBlocks/MergePlan.h"
#include "hone/Transforms/DropDeadLoopCycles.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace mlir::hone;

/// The regions in `targets` that have several blocks. Inner ones come first,
/// since merging may erase them.
static SmallVector<Region *> findBranchingRegions(const Targets &targets) {
  SmallVector<Region *> regions;
  targets.walk([&](Operation *op) {
    for (Region &region : op->getRegions())
      if (!region.empty() && !region.hasOneBlock())
        regions.push_back(&region);
  });
  std::reverse(regions.begin(), regions.end());
  return regions;
}

/// Whether `block` ends in a branch on edges that are all the same.
static bool hasIdenticalSuccessors(Block &block) {
  if (block.getNumSuccessors() < 2 || !llvm::all_equal(block.getSuccessors()))
    return false;
  Operation &branch = block.back();
  if (!isa<cf::CondBranchOp, cf::SwitchOp, LLVM::CondBrOp, LLVM::SwitchOp>(
          branch) ||
      branch.getAttrOfType<LLVM::LoopAnnotationAttr>("loop_annotation"))
    return false;
  auto forwarded = getForwardedOperands(cast<BranchOpInterface>(branch));
  return llvm::all_of(forwarded, [&](OperandRange operands) {
    return llvm::equal(operands, forwarded.front());
  });
}

/// Removes the branches that merging has made redundant, and joins the blocks
/// on either side where nothing else enters. Returns whether there were any.
static bool foldRedundantBranches(Rewriter &rewriter, Region &region) {
  if (llvm::none_of(region, hasIdenticalSuccessors))
    return false;
  bool changed = false;
  DenseSet<Block *> joined;
  // In this order, no op moves twice.
  for (Block *block : llvm::to_vector(llvm::depth_first(&region.front()))) {
    while (!joined.contains(block) && hasIdenticalSuccessors(*block)) {
      auto branch = cast<BranchOpInterface>(block->back());
      Block *next = branch->getSuccessor(0);
      SmallVector<Value> operands(getForwardedOperands(branch).front());
      changed = true;
      if (next != block && next->getUniquePredecessor() == block &&
          next->getOps<LLVM::BlockTagOp>().empty()) {
        rewriter.eraseOp(branch);
        for (auto [from, to] : llvm::zip_equal(next->getArguments(), operands))
          rewriter.remapHandles(from, to);
        joined.insert(next);
        rewriter.mergeBlocks(next, block, operands);
        continue;
      }
      rewriter.setInsertionPoint(branch);
      if (isa_and_present<LLVM::LLVMDialect>(branch->getDialect()))
        rewriter.replaceOpWithNewOp<LLVM::BrOp>(branch, operands, next);
      else
        rewriter.replaceOpWithNewOp<cf::BranchOp>(branch, next, operands);
    }
  }
  return changed;
}

/// Drops needless block arguments and branches; each can expose the other.
static void simplifyEdges(Rewriter &rewriter, const Targets &targets,
                          Report &report) {
  DropDeadLoopCyclesOptions options;
  options.blocksOnly = true;
  options.eraseDeadOps = options.emitMissedRemarks = false;
  for (bool changed = true; changed;) {
    (void)dropDeadLoopCycles(rewriter, targets, options, report);
    changed = false;
    for (Region *region : findBranchingRegions(targets))
      changed |= foldRedundantBranches(rewriter, *region);
  }
}

LogicalResult hone::mergeBlocks(Rewriter &rewriter, const Targets &targets,
                                const MergeBlocksOptions &options,
                                Report &report) {
  MergeLegality legality(options);
  ArgumentLimits limits;
  SmallVector<MergePlan::RejectedMerge> rejectedMerges;
  auto mergeOnce = [&](bool exactOnly) {
    bool changed = false;
    for (Region *region : findBranchingRegions(targets)) {
      BlockClasses blocks(*region, legality, exactOnly);
      MergePlan plan(blocks, legality, limits, options.maxNewArguments);
      if (!exactOnly)
        llvm::append_range(rejectedMerges, plan.getRejectedMerges());
      changed |= plan.apply(rewriter, *region, limits, report);
    }
    return changed;
  };

  // One round merges whole chains and cycles. Another finds more only where
  // simpler edges have changed the shape of blocks. A set of equivalent blocks
  // that is rejected as a whole may still hold exact copies.
  mergeOnce(/*exactOnly=*/false);
  do {
    simplifyEdges(rewriter, targets, report);
    rejectedMerges.clear();
  } while (mergeOnce(/*exactOnly=*/false) ||
           (!rejectedMerges.empty() && mergeOnce(/*exactOnly=*/true)));

  for (const MergePlan::RejectedMerge &rejection : rejectedMerges)
    report.addMissedRemark(&rejection.block->front(),
                           "block not merged with its equivalent blocks: " +
                               rejection.cause);
  return success();
}
