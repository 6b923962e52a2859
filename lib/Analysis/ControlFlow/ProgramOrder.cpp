//===- ProgramOrder.cpp - Ops in the order that they run ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/ProgramOrder.h"
#include "Support/GraphAlgorithms.h"
#include "hone/Analysis/Targets.h"
#include "mlir/Dialect/Vector/Interfaces/MaskingOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace mlir::hone;

/// Reorders `blocks`, which are in reverse post-order, so that the blocks of a
/// cycle are adjacent. Cycles nested deeper than `levels` may enclose their
/// exits, which costs precision alone.
static void makeLoopsContiguous(MutableArrayRef<Block *> blocks,
                                unsigned levels) {
  DenseMap<Block *, unsigned> indexOf;
  for (auto [index, block] : llvm::enumerate(blocks))
    indexOf[block] = index;
  SmallVector<SmallVector<unsigned, 2>> successors(blocks.size());
  for (auto [index, block] : llvm::enumerate(blocks))
    for (Block *successor : block->getSuccessors())
      if (auto found = indexOf.find(successor); found != indexOf.end())
        successors[index].push_back(found->second);

  SmallVector<Block *> original(blocks);
  size_t end = blocks.size();
  forEachSCC(
      blocks.size(),
      [&](unsigned index) { return ArrayRef(successors[index]); },
      [&](ArrayRef<unsigned> component) {
        SmallVector<unsigned> sorted(component);
        llvm::sort(sorted);
        end -= sorted.size();
        for (auto [offset, index] : llvm::enumerate(sorted))
          blocks[end + offset] = original[index];
        if (sorted.size() > 2 && levels)
          makeLoopsContiguous(blocks.slice(end + 1, sorted.size() - 1),
                              levels - 1);
      });
}

/// The reachable blocks of `region`: each before its successors but for back
/// edges, and those of a cycle next to each other.
static SmallVector<Block *, 1> getBlocksInProgramOrder(Region &region) {
  if (region.hasOneBlock())
    return {&region.front()};
  llvm::ReversePostOrderTraversal<Region *> traversal(&region);
  SmallVector<Block *, 1> order(traversal.begin(), traversal.end());
  makeLoopsContiguous(order, /*levels=*/8);
  return order;
}

ProgramOrder::ProgramOrder(Operation *root,
                           function_ref<bool(Operation *)> shouldNumberOp) {
  steps.push_back({Step::BlockBegin, nullptr, 0, 0, 0});
  blocks.push_back({.block = nullptr,
                    .start = 0,
                    .end = ~0u,
                    .regionEnd = ~0u,
                    .parent = 0,
                    .isExclusive = false});
  loops.push_back({0, ~0u});
  addOp(root, 0,
        [&](Operation *op) { return op == root || shouldNumberOp(op); });
  nestLoops();
}

void ProgramOrder::addOp(Operation *op, unsigned block,
                         function_ref<bool(Operation *)> shouldNumberOp) {
  ProgramIndex point = steps.size();
  bool isEntered =
      op->getNumRegions() &&
      (point == 1 || !(op->hasTrait<OpTrait::SymbolTable>() ||
                       isa<FunctionOpInterface>(op) || isTransformOp(op)));
  if (!isEntered) {
    if (shouldNumberOp(op))
      steps.push_back({Step::Op, op, point, point, block});
    return;
  }

  steps.push_back({Step::Op, op, point, point, block});
  unsigned firstBlock = blocks.size(), firstLoop = loops.size();
  for (Region &region : op->getRegions())
    addRegion(region, point, shouldNumberOp);

  bool hasStepsInside =
      llvm::any_of(llvm::drop_begin(steps, point + 1), [&](const Step &step) {
        return step.kind != Step::BlockBegin;
      });
  if (!hasStepsInside &&
      (!shouldNumberOp(op) ||
       !isa<RegionBranchOpInterface, FunctionOpInterface>(op))) {
    steps.truncate(shouldNumberOp(op) ? point + 1 : point);
    blocks.truncate(firstBlock);
    loops.truncate(firstLoop);
    return;
  }

  ProgramIndex end = steps.size();
  steps[point].end = end;
  steps.push_back({Step::OpEnd, op, point, end, block});
  if (mayRepeatRegions(op))
    loops.push_back({point + 1, end - 1, isSequential(op) ? 0 : point + 1});
}

void ProgramOrder::addRegion(Region &region, ProgramIndex parent,
                             function_ref<bool(Operation *)> shouldNumberOp) {
  if (region.empty())
    return;
  SmallVector<Block *, 1> order = getBlocksInProgramOrder(region);
  skippedBlocks |= !llvm::hasNItems(region, order.size());

  Operation *parentOp = region.getParentOp();
  bool isExclusive =
      getControlFlowKind(parentOp) == ControlFlowKind::Conditional;
  SmallVector<unsigned, 1> indices;
  for (Block *block : order) {
    unsigned index = indices.emplace_back(blocks.size());
    ProgramIndex start = steps.size();
    blocks.push_back({block, start, 0, 0, parent, isExclusive});
    steps.push_back({Step::BlockBegin, parentOp, parent, start, index});
    for (Operation &op : *block) {
      ProgramIndex point = steps.size();
      if (op.getNumSuccessors() && !op.getNumRegions())
        steps.push_back({Step::Op, &op, point, point, index});
      else
        addOp(&op, index, shouldNumberOp);
    }
    blocks[index].end = steps.size() - 1;
  }
  for (unsigned index : indices)
    blocks[index].regionEnd = steps.size() - 1;
  if (indices.size() > 1)
    addCFGLoops(indices);
}

/// Each block that a later one branches to starts a loop. Loops that overlap
/// are stretched until they nest.
void ProgramOrder::addCFGLoops(ArrayRef<unsigned> regionBlocks) {
  DenseMap<Block *, ProgramIndex> blockEnds;
  SmallVector<Loop> outermost;
  for (unsigned index : llvm::reverse(regionBlocks)) {
    const BlockInfo &info = blocks[index];
    blockEnds[info.block] = info.end;
    ProgramIndex end = 0;
    for (Block *predecessor : info.block->getPredecessors())
      end = std::max(end, blockEnds.lookup(predecessor));
    if (!end)
      continue;
    while (!outermost.empty() && outermost.back().start <= end)
      end = std::max(end, outermost.pop_back_val().end);
    outermost.push_back({.start = info.start, .end = end, .isCFGLoop = true});
    loops.push_back(outermost.back());
  }
}

void ProgramOrder::nestLoops() {
  for (const BlockInfo &info : llvm::drop_begin(blocks))
    startOf[info.block] = info.start;
  llvm::sort(loops, [](const Loop &lhs, const Loop &rhs) {
    return std::pair(lhs.start, rhs.end) < std::pair(rhs.start, lhs.end);
  });
  unsigned current = 0, next = 1;
  for (auto [point, step] : llvm::enumerate(steps)) {
    while (loops[current].end < point)
      current = loops[current].parent;
    for (; next < loops.size() && loops[next].start == point; ++next) {
      assert(loops[next].end <= loops[current].end && "expected nested loops");
      loops[next].parent = current;
      if (!loops[next].parallelStart)
        loops[next].parallelStart = loops[current].parallelStart;
      current = next;
    }
    step.loop = current;
  }
}

ProgramIndex ProgramOrder::findEnd(Operation *op) const {
  if (endOf.empty())
    for (const Step &step : steps)
      if (step.kind == Step::Op)
        endOf[step.op] = step.end;
  return endOf.lookup(op);
}

const ProgramOrder::Loop *
ProgramOrder::getOutermostLoopAfter(ProgramIndex point,
                                    ProgramIndex definition) const {
  const Loop *outermost = nullptr;
  for (const Loop *loop = &getLoopAt(point); loop->start > definition;
       loop = &loops[loop->parent])
    outermost = loop;
  return outermost;
}

bool ProgramOrder::mayReach(ProgramIndex from, ProgramIndex to,
                            ProgramIndex definition) const {
  assert(from <= to && "expected a later step");
  const BlockInfo *block = &blocks[steps[from].block];
  while (to > block->end) {
    if (to <= block->regionEnd)
      return mayReachBlock(*block, to, definition);
    const Step &parent = steps[block->parent];
    if (to < parent.end)
      return !block->isExclusive;
    block = &blocks[parent.block];
  }
  return true;
}

ProgramIndex ProgramOrder::skipUnreachable(ProgramIndex from, ProgramIndex to,
                                           ProgramIndex definition) const {
  const BlockInfo *block = &blocks[steps[from].block];
  for (; to > block->regionEnd; block = &blocks[steps[block->parent].block])
    if (to < steps[block->parent].end)
      return steps[block->parent].end;
  ProgramIndex next = block->regionEnd + 1;
  for (Block *successor : block->block->getSuccessors()) {
    ProgramIndex start = getStart(successor);
    // Any path to a use passes the definition again.
    if (start <= from && start <= definition)
      continue;
    const Loop *cycle = getOutermostLoopAfter(start, from);
    next = std::min(next, cycle ? cycle->start : start);
  }
  return std::max(next, to + 1);
}

bool ProgramOrder::mayReachBlock(const BlockInfo &from, ProgramIndex to,
                                 ProgramIndex definition) const {
  // A search that gets this far has most likely left the exclusive paths.
  constexpr unsigned kMaxBlocks = 64;
  const Loop *cycle =
      getOutermostLoopAfter(to, blocks[steps[from.parent].block].start);
  ProgramIndex searchEnd = cycle ? cycle->end : to;
  SmallVector<Block *> stack(from.block->getSuccessors());
  SmallPtrSet<Block *, 16> seen;
  while (!stack.empty()) {
    const BlockInfo &info = blocks[steps[getStart(stack.pop_back_val())].block];
    auto holds = [&](ProgramIndex point) {
      return info.start <= point && point <= info.end;
    };
    if (holds(definition) || info.start > searchEnd ||
        !seen.insert(info.block).second)
      continue;
    if (holds(to) || seen.size() + info.block->getNumSuccessors() > kMaxBlocks)
      return true;
    llvm::append_range(stack, info.block->getSuccessors());
  }
  return false;
}
