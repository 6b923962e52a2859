//===- BufferLiveness.cpp - Where buffers are killed ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferLiveness.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/IR/RegionKindInterface.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace mlir::hone;

static bool consumes(BufferUses::Use use) {
  return use.kind == BufferUses::Free || use.kind == BufferUses::Reallocate;
}

BufferLiveness::BufferLiveness(const BufferOrigins &origins,
                               const BufferUses &uses)
    : origins(origins), tracked(origins.size()),
      withoutDeallocPoint(origins.size()), sets(origins.size()) {
  for (BaseId base : llvm::seq(origins.size())) {
    bool isHeap = origins[base].ownOrigins & BufferOrigins::Heap;
    tracked[base] = isHeap || uses.isConsumedArgument(base);
    for (Operation *op = origins[base].value.getParentBlock()->getParentOp();
         isHeap && op != origins.getScope() && allocating.insert(op).second;)
      op = op->getParentOp();
    for (const BufferOrigins::Input &input : origins[base].inputs)
      if (input.edge)
        passed.insert({input.base, input.edge});
  }
  origins.propagateForward(tracked);
  ranges.reserve(tracked.count());
  for (BaseId base : llvm::seq(origins.size())) {
    if (uses.isFoldedIntoInputs(base))
      tracked.reset(base);
    if (!tracked.test(base))
      continue;
    Block *block = origins[base].value.getParentBlock();
    // The ops of a module run in order, though it does not promise so.
    if (!mayHaveSSADominance(*block->getParent()) &&
        !isa<ModuleOp>(block->getParentOp()))
      withoutDeallocPoint.set(base);
    SmallVector<Use> nestedUses;
    for (BufferUses::Use use : uses[base]) {
      SmallVector<Operation *> ancestors;
      Operation *op = use.op;
      while (op && op->getParentRegion() != block->getParent())
        ancestors.push_back(op = op->getParentOp());
      std::ranges::reverse(ancestors);
      if (op)
        nestedUses.push_back({use, ancestors.empty()
                                       ? ArrayRef<Operation *>()
                                       : ArrayRef(ancestors).copy(allocator)});
    }
    addRanges(base, block, nestedUses);
  }
  if (unsolvedRegions.empty())
    return;
  // Solving a region may let base buffers enter those nested in it.
  for (auto &[depth, regions] : unsolvedRegions)
    for (auto &[region, entries] : regions)
      solveRegion(*region, entries);
  unsolvedRegions.clear();
  std::ranges::stable_sort(killPoints, {}, [](const KillPoint &kill) {
    return unsigned(kill.base);
  });
}

/// Follows `base` through the region of `start`, from where it is defined or
/// enters, to `uses`. Recurses only into nested regions.
void BufferLiveness::addRanges(BaseId base, Block *start, ArrayRef<Use> uses) {
  assert(isTracked(base) && "expected a base buffer that may be on the heap");
  Region *region = start->getParent();
  RegionEntry entry = {base, start};
  entry.blocks[start];
  for (Use use : uses) {
    Operation *op = use.ancestors.empty() ? use.op : use.ancestors.front();
    auto &[last, usesAtLast] = entry.blocks[op->getBlock()];
    if (!last || last->isBeforeInBlock(op)) {
      last = op;
      usesAtLast.clear();
    }
    if (last == op)
      usesAtLast.push_back(use);
  }
  if (entry.blocks.size() == 1)
    return finishRanges(entry);
  unsigned depth = 0;
  for (Region *outer = region; outer; outer = outer->getParentRegion())
    ++depth;
  unsolvedRegions[depth][region].push_back(std::move(entry));
}

/// Finds the blocks that `entries` are live in, and their kills on edges.
void BufferLiveness::solveRegion(Region &region,
                                 ArrayRef<RegionEntry> entries) {
  // Fewer deallocs do not pay for a block that several edges share.
  constexpr unsigned kMinBulkKill = 8;
  IndexSetTable::Set withAliases = IndexSetTable::kEmpty;
  for (const RegionEntry &entry : entries) {
    if (!origins[entry.base].inputs.empty() ||
        !origins[entry.base].outputs.empty())
      withAliases = sets.insert(withAliases, entry.base);
    for (Block *block : llvm::make_first_range(entry.blocks)) {
      IndexSetTable::Set &set = block == entry.start ? blockSets[block].defined
                                                     : blockSets[block].used;
      set = sets.insert(set, entry.base);
    }
  }
  SmallVector<Block *> postOrder(llvm::post_order(&region.front()));
  for (bool changed = true; std::exchange(changed, false);)
    for (Block *block : postOrder) {
      BlockSets &own = blockSets[block];
      for (Block *successor : block->getSuccessors())
        own.liveOut =
            sets.unite(own.liveOut, blockSets.lookup(successor).liveIn);
      IndexSetTable::Set liveIn =
          sets.subtract(sets.unite(own.liveOut, own.used), own.defined);
      changed |= std::exchange(own.liveIn, liveIn) != liveIn;
    }
  for (const RegionEntry &entry : entries)
    finishRanges(entry);
  for (Block *block : llvm::reverse(postOrder))
    for (BlockOperand &edge : block->back().getBlockOperands()) {
      IndexSetTable::Set killed =
          sets.subtract(blockSets[block].liveOut, blockSets[edge.get()].liveIn);
      if (IndexSetTable::Set bulk = sets.subtract(killed, withAliases);
          sets.count(bulk) >= kMinBulkKill) {
        bulkKills.push_back({&edge, bulk});
        killed = sets.subtract(killed, bulk);
      }
      sets.forEach(killed, [&](BaseId base) {
        if (!passed.contains({base, &edge}))
          killPoints.push_back({base, {block, nullptr, &edge}});
      });
    }
}

/// Records the ranges of `entry`, and its kills where it is not live out.
void BufferLiveness::finishRanges(const RegionEntry &entry) {
  BaseId base = entry.base;
  for (auto &[block, local] : entry.blocks)
    ranges[{base, block}] = {
        local.last, entry.blocks.size() > 1 &&
                        sets.contains(blockSets.lookup(block).liveOut, base)};
  for (auto &[block, local] : entry.blocks) {
    if (entry.blocks.size() > 1 && ranges[{base, block}].isLiveOut)
      continue;
    if (local.last && local.last->getNumSuccessors()) {
      for (BlockOperand &edge : local.last->getBlockOperands())
        if (!passed.contains({base, &edge}))
          killPoints.push_back({base, {block, nullptr, &edge}});
    } else if (local.last) {
      endAtOp(base, local.last, local.usesAtLast);
    } else if (block == origins[base].value.getParentBlock()) {
      killPoints.push_back(
          {base, DeallocPoint::afterDefinition(origins[base].value)});
    } else {
      killPoints.push_back({base, {block}});
    }
  }
}

std::optional<BufferLiveness::Range>
BufferLiveness::findRange(BaseId base, Block *block) const {
  if (auto found = ranges.find({base, block}); found != ranges.end())
    return found->second;
  if (!blockSets.empty() && sets.contains(blockSets.lookup(block).liveIn, base))
    return Range{.isLiveOut = true};
  return std::nullopt;
}

bool BufferLiveness::shouldEndInside(Operation *op, ArrayRef<Use> uses) {
  if (!op->getNumRegions() ||
      llvm::any_of(uses, [&](Use use) { return use.op == op; }))
    return false;
  bool mustEnter = llvm::any_of(uses, consumes);
  // Otherwise, one dealloc after the op does as well as one in each region.
  bool isProfitable =
      allocating.contains(op) || llvm::any_of(uses, [](Use use) {
        return use.kind == BufferUses::Forward;
      });
  if (!mustEnter && !isProfitable)
    return false;
  if (getControlFlowKind(op) != ControlFlowKind::Conditional)
    return false;
  if (!maySkipRegions(op))
    return true;
  // The path round the regions needs an insertion point for its dealloc.
  return mustEnter && op->getNumRegions() == 2 && op->getRegion(1).empty();
}

void BufferLiveness::endAtOp(BaseId base, Operation *last, ArrayRef<Use> uses) {
  bool isPassedOn = llvm::all_of(uses, [&](Use use) {
    return use.op == last &&
           (use.kind == BufferUses::Forward || use.kind == BufferUses::Return);
  });
  bool endsInside = !isPassedOn && shouldEndInside(last, uses);
  ranges[{base, last->getBlock()}].isOwnershipTransferred =
      isPassedOn || endsInside;
  if (endsInside) {
    SmallVector<SmallVector<Use, 1>, 2> usesByRegion(last->getNumRegions());
    for (Use use : uses) {
      use.ancestors = use.ancestors.drop_front();
      Operation *op = use.ancestors.empty() ? use.op : use.ancestors.front();
      usesByRegion[op->getParentRegion()->getRegionNumber()].push_back(use);
    }
    for (Region &region : last->getRegions()) {
      if (region.empty())
        killPoints.push_back({base, {.emptyRegion = &region}});
      else
        addRanges(base, &region.front(),
                  usesByRegion[region.getRegionNumber()]);
    }
    return;
  }
  if (isPassedOn || llvm::any_of(uses, [&](Use use) {
        return use.op == last && consumes(use);
      }))
    return;
  if (last->hasTrait<OpTrait::IsTerminator>() ||
      (!last->getNextNode() && last->mightHaveTrait<OpTrait::IsTerminator>()))
    withoutDeallocPoint.set(base);
  else
    killPoints.push_back({base, DeallocPoint::afterOp(last)});
}

bool BufferLiveness::isLiveOnEdge(BaseId base, BlockOperand *edge) const {
  return passed.contains({base, edge}) ||
         (origins[base].value.getParentBlock() != edge->get() &&
          getState(base, {edge->get()}) == Live);
}

BufferLiveness::State BufferLiveness::getState(BaseId base,
                                               DeallocPoint point) const {
  if (point.edge) {
    if (isLiveOnEdge(base, point.edge))
      return Live;
    Operation *beforeBranch = point.edge->getOwner()->getPrevNode();
    return getState(base, {point.block, beforeBranch}) == Live ? Killed : Dead;
  }

  Value value = origins[base].value;
  Operation *at = point.after;
  Block *block = point.block;
  bool isInside = point.emptyRegion;
  if (isInside) {
    at = point.emptyRegion->getParentOp();
    block = at->getBlock();
  }
  std::optional<Range> found = findRange(base, block);
  for (; !found; found = findRange(base, block)) {
    at = block->getParentOp();
    if (block->getParent() == value.getParentRegion() ||
        at == origins.getScope())
      return Dead;
    block = at->getBlock();
    isInside = true;
  }

  const Range &range = *found;
  Operation *definition =
      block == value.getParentBlock() ? value.getDefiningOp() : nullptr;
  if (definition && (!at || at->isBeforeInBlock(definition) ||
                     (isInside && at == definition)))
    return Dead;
  if (range.isLiveOut)
    return Live;
  if (!range.last)
    return !isInside && at == definition ? Killed : Dead;
  if (!at || at->isBeforeInBlock(range.last))
    return Live;
  if (at != range.last)
    return Dead;
  if (range.isOwnershipTransferred)
    return point.emptyRegion && point.emptyRegion->getParentOp() == at ? Killed
                                                                       : Dead;
  return isInside ? Live : Killed;
}

bool BufferLiveness::endsAt(BaseId base, Operation *user) const {
  Range range = ranges.lookup({base, user->getBlock()});
  return range.last == user && !range.isLiveOut;
}

std::optional<SmallVector<Operation *>>
BufferLiveness::getLiveOps(BaseId base, size_t maxOps) const {
  SmallVector<Operation *> ops;
  auto addFrom = [&](Operation *op) {
    Range range = findRange(base, op->getBlock()).value_or(Range());
    for (; op && ops.size() <= maxOps; op = op->getNextNode()) {
      ops.push_back(op);
      if (!range.isLiveOut && (!range.last || op == range.last))
        break;
    }
    return ops.size() <= maxOps;
  };
  Value value = origins[base].value;
  Operation *definition = value.getDefiningOp();
  if (!addFrom(definition ? definition : &value.getParentBlock()->front()))
    return std::nullopt;
  llvm::SmallSetVector<Block *, 4> entered;
  entered.insert(value.getParentBlock());
  for (unsigned next = 0; next < entered.size(); ++next) {
    if (entered[next]->getNumSuccessors() > maxOps)
      return std::nullopt;
    for (Block *block : entered[next]->getSuccessors())
      if (findRange(base, block) && entered.insert(block) &&
          !addFrom(&block->front()))
        return std::nullopt;
  }
  return ops;
}
