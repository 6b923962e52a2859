//===- ApplyMergePlan.cpp - Carry out the merges --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/BranchUtils.h"
#include "Transforms/MergeBlocks/MergePlan.h"

using namespace mlir;
using namespace mlir::hone;

bool MergePlan::apply(Rewriter &rewriter, Region &region,
                      ArgumentLimits &newLimits, Report &report) {
  auto merging = llvm::make_filter_range(
      groups, [](const Group &group) { return !group.members.empty(); });
  if (merging.empty())
    return false;

  for (const Group &group : merging) {
    Block *leader = getLeader(group);
    unsigned limit =
        leader->getNumArguments() + getRemainingArgumentCount(group);
    newLimits[leader] = limit;
    for (auto [index, tuple] : llvm::enumerate(group.parameters))
      if (needsArgument(group.firstParameter + index))
        nodeValues[group.firstParameter + index] = leader->addArgument(
            tuple.front().getType(), tuple.front().getLoc());
    report.addPassedRemark(&leader->front(),
                           "merged " + Twine(group.members.size()) + " blocks");
  }
  auto getValue = [&](Source source, const Group *group) {
    return source.value
               ? source.value
               : nodeValues[resolved[group->firstParameter + source.parameter]];
  };
  for (const Group &group : merging)
    for (auto [operand, source] : llvm::zip_equal(
             blocks[group.members.front()].freeOperands, group.operands))
      if (!source.value)
        rewriter.modifyOpInPlace(operand->getOwner(),
                                 [&, operand = operand, source = source] {
                                   operand->set(getValue(source, &group));
                                 });

  for (Block &block : region) {
    auto isMerging = [&](Block *successor) { return getGroup(successor); };
    if (llvm::none_of(block.getSuccessors(), isMerging) || isNonLeader(&block))
      continue;
    auto branch = cast<BranchOpInterface>(block.back());
    unsigned edge = 0;
    updateForwardedOperands(
        rewriter, branch,
        [&](Block *successor, SmallVectorImpl<Value> &values) {
          if (Group *next = getGroup(successor))
            for (auto [index, source] :
                 llvm::enumerate(getPassed(&block, edge)))
              if (needsArgument(next->firstParameter + index))
                values.push_back(getValue(source, getGroup(&block)));
          ++edge;
        });
    rewriter.modifyOpInPlace(branch, [&] {
      for (BlockOperand &successor : branch->getBlockOperands())
        if (Group *next = getGroup(successor.get()))
          successor.set(getLeader(*next));
    });
  }

  // The blocks that go use each other, and each other's values.
  for (const Group &group : merging)
    for (unsigned member : llvm::drop_begin(group.members))
      blocks[member].block->dropAllReferences();
  for (const Group &group : merging)
    mergeInto(rewriter, group);
  return true;
}

/// Erases the non-leaders of `group`; their locations and handles go to its
/// leader.
void MergePlan::mergeInto(Rewriter &rewriter, const Group &group) {
  const BlockClasses::Contents &leader = blocks[group.members.front()];
  assert(group.members.size() > 1 && "expected blocks to merge");
  auto nonLeaders = llvm::drop_begin(group.members);
  SmallVector<Location> locations;
  for (auto [index, op] : llvm::enumerate(leader.ops)) {
    locations = {op->getLoc()};
    for (unsigned member : nonLeaders) {
      locations.push_back(blocks[member].ops[index]->getLoc());
      rewriter.remapHandles(blocks[member].ops[index], op);
    }
    rewriter.modifyOpInPlace(
        op, [&, op = op] { op->setLoc(rewriter.getFusedLoc(locations)); });
  }
  for (unsigned member : nonLeaders) {
    for (auto [from, to] :
         llvm::zip_equal(blocks[member].values, leader.values))
      rewriter.remapHandles(from, to);
    rewriter.eraseBlock(blocks[member].block);
  }
}
