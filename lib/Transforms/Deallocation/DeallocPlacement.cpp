//===- DeallocPlacement.cpp - Deallocs after last uses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Where a base buffer is killed, its buffer is freed if it is owned and no live
// base buffer shares it. So the last base buffer to hold a buffer frees it, and
// ownership never has to pass from one value to another.

#include "Transforms/Deallocation/DeallocPlacement.h"
#include "Analysis/Buffer/OwnershipProver.h"
#include "Transforms/Deallocation/CleanupBlocks.h"
#include "Transforms/Deallocation/DeallocUtils.h"
#include "Transforms/Deallocation/NearestAliases.h"
#include "Transforms/Deallocation/OwnershipConditions.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Bufferization/IR/AllocationOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
class DeallocPlacement {
public:
  DeallocPlacement(Rewriter &rewriter, const BufferAnalysis &analysis,
                   const BitVector &owned, Report &report)
      : rewriter(rewriter), analysis(analysis), origins(analysis.origins),
        conditions(rewriter, analysis, owned, report), report(report) {}

  /// Reads the order of ops, so it comes before any edit.
  void planDeallocs(ArrayRef<Operation *> returns);
  void createDeallocs(SmallVectorImpl<Operation *> &deallocs);
  void enforceResultOwnership(Operation *returnOp,
                              DeallocPlacementOptions scope);
  void commit();

private:
  struct PlannedDealloc {
    BaseId base;
    DeallocPoint point;
    /// The op before which it goes, or null for the end of the block.
    Operation *next;
    /// The base buffers that may still need the buffer.
    SmallVector<unsigned, 0> mayAliases;
    /// If not empty, these are freed instead of `base`, by comparing addresses.
    SmallVector<unsigned, 0> batch = {};
  };
  using KillPoint = BufferLiveness::KillPoint;

  PlannedDealloc getDeallocAt(KillPoint kill);
  bool isLiveDuring(BaseId other, KillPoint kill);
  void planSaturatedDeallocs(SmallVector<KillPoint> kills);
  void createBatch(const PlannedDealloc &dealloc,
                   SmallVectorImpl<Operation *> &deallocs);
  DenseMap<OpOperand *, OpFoldResult>
  compareSaturatedResults(Operation *returnOp);
  void setInsertionPoint(const PlannedDealloc &dealloc);
  bool mayBeInitialized(BaseId base);

  Rewriter &rewriter;
  const BufferAnalysis &analysis;
  const BufferOrigins &origins;
  OwnershipConditions conditions;
  Report &report;
  SmallVector<PlannedDealloc, 0> plan;
  /// The operands of returns that are proven to follow the ABI already.
  DenseSet<OpOperand *> ownedResults;
  std::optional<CleanupBlocks> cleanupBlocks;
  std::optional<DenseSet<ComponentId>> initializedComponents;
  llvm::MapVector<BlockOperand *, Block *> edgeBlocks;
};
} // namespace

DeallocPlacement::PlannedDealloc
DeallocPlacement::getDeallocAt(KillPoint kill) {
  auto [base, point] = kill;
  Operation *next = nullptr;
  if (point.after)
    next = point.after->getNextNode();
  else if (point.block)
    next = &(point.edge ? point.edge->get() : point.block)->front();
  return {base, point, next, {}};
}

/// Of the base buffers that are killed together, the first frees what they
/// share.
bool DeallocPlacement::isLiveDuring(BaseId other, KillPoint kill) {
  BufferLiveness::State state = analysis.liveness.getState(other, kill.point);
  return state == BufferLiveness::Live ||
         (state == BufferLiveness::Killed && other < kill.base);
}

/// A base buffer with too many nearest aliases lives on until the last kill of
/// its component in its block. There, all such buffers are freed as a batch.
void DeallocPlacement::planSaturatedDeallocs(SmallVector<KillPoint> kills) {
  NearestAliases aliases(analysis);
  auto getPosition = [&](const KillPoint &kill) {
    return std::tuple(aliases.getIndex(kill.point),
                      kill.point.edge ? kill.point.edge->getOperandNumber() : 0,
                      unsigned(origins[kill.base].component));
  };
  std::ranges::sort(kills, {}, [&](const KillPoint &kill) {
    return std::pair(getPosition(kill), ~unsigned(kill.base));
  });
  auto isInBlock = [](const KillPoint &kill) {
    return kill.point.block && !kill.point.edge;
  };
  DenseMap<std::pair<Block *, ComponentId>, const KillPoint *> lastKills;
  for (const KillPoint &kill : llvm::make_filter_range(kills, isInBlock))
    lastKills[{kill.point.block, origins[kill.base].component}] = &kill;

  BitVector isDeferred(origins.size());
  std::map<decltype(getPosition(kills.front())), SmallVector<unsigned, 0>>
      batches;
  for (auto [index, kill] : llvm::enumerate(kills)) {
    aliases.advance(aliases.getIndex(kill.point));
    auto isLive = [&](BaseId other) {
      return isDeferred[other] || isLiveDuring(other, kill);
    };
    if (auto nearest = aliases.find(unsigned(kill.base), isLive,
                                    AddressList::kMaxUnrolledComparisons)) {
      plan.emplace_back(getDeallocAt(kill)).mayAliases = std::move(*nearest);
      if (kill.point.after)
        aliases.kill(kill.base);
    } else {
      const KillPoint &last =
          isInBlock(kill)
              ? *lastKills[{kill.point.block, origins[kill.base].component}]
              : kill;
      batches[getPosition(last)].push_back(kill.base);
      isDeferred.set(kill.base);
      aliases.extend(kill.base, aliases.getIndex(last.point));
    }
    auto batch = batches.find(getPosition(kill));
    if (batch == batches.end() ||
        (index + 1 < kills.size() &&
         getPosition(kills[index + 1]) == batch->first))
      continue;
    for (unsigned base : batch->second)
      isDeferred.reset(base);
    PlannedDealloc &dealloc = plan.emplace_back(getDeallocAt(kill));
    dealloc.mayAliases = *aliases.find(batch->second, isLive, SIZE_MAX);
    dealloc.batch = std::move(batch->second);
  }
}

void DeallocPlacement::planDeallocs(ArrayRef<Operation *> returns) {
  OwnershipProver prover(analysis);
  DenseSet<Operation *> conditionalCopies;
  for (Operation *returnOp : returns)
    for (OpOperand &operand : returnOp->getOpOperands())
      if (prover.isOwnedResult(operand)) {
        ownedResults.insert(&operand);
        conditionalCopies.insert(operand.get().getDefiningOp());
      }

  SmallVector<KillPoint> kills(analysis.liveness.getKillPoints()),
      saturatedKills;
  cleanupBlocks.emplace(analysis.liveness,
                        [&](KillPoint kill) { kills.push_back(kill); });
  for (KillPoint kill : kills) {
    auto [base, point] = kill;
    if (!conditions.mayBeOwned(base))
      continue;
    if (analysis.aliasing.isSaturated(base)) {
      saturatedKills.push_back(kill);
      continue;
    }
    PlannedDealloc dealloc = getDeallocAt(kill);
    for (unsigned other : analysis.aliasing.getMayAliases(base))
      if (isLiveDuring(other, kill))
        dealloc.mayAliases.push_back(other);
    // A live alias or a conditional copy may leave nothing to deallocate.
    auto isMustAlias = [&](unsigned other) {
      return analysis.aliasing.get(base, other) == AliasResult::MustAlias;
    };
    if (llvm::any_of(dealloc.mayAliases, isMustAlias))
      continue;
    bool isProvable =
        !dealloc.mayAliases.empty() ||
        (point.block && conditionalCopies.contains(point.block->getParentOp()));
    if (!isProvable ||
        !prover.isNeverSoleOwnerAt(base, dealloc.mayAliases, point.block))
      plan.push_back(std::move(dealloc));
  }
  // In a conditional copy, the buffer has an owner already.
  llvm::erase_if(saturatedKills, [&](KillPoint kill) {
    return kill.point.block &&
           conditionalCopies.contains(kill.point.block->getParentOp()) &&
           prover.isNeverSoleOwnerAt(kill.base, {}, kill.point.block);
  });
  if (!saturatedKills.empty())
    planSaturatedDeallocs(std::move(saturatedKills));
}

void DeallocPlacement::setInsertionPoint(const PlannedDealloc &dealloc) {
  if (Region *region = dealloc.point.emptyRegion) {
    if (region->empty()) {
      rewriter.createBlock(region);
      rewriter.clone(region->getParentOp()->getRegion(0).front().back());
    }
    return rewriter.setInsertionPoint(&region->front().back());
  }
  if (BlockOperand *edge = dealloc.point.edge;
      edge && !edge->get()->hasOneUse()) {
    Block *&block = edgeBlocks[edge];
    if (!block)
      block = rewriter.createBlock(edge->get());
    return rewriter.setInsertionPointToEnd(block);
  }
  if (dealloc.next)
    return rewriter.setInsertionPoint(dealloc.next);
  rewriter.setInsertionPointToEnd(dealloc.point.block);
}

void DeallocPlacement::createBatch(const PlannedDealloc &dealloc,
                                   SmallVectorImpl<Operation *> &deallocs) {
  Location loc = origins[dealloc.base].value.getLoc();
  SmallVector<Value> buffers, addresses, flags, retainedAddresses;
  for (BaseId base : dealloc.batch) {
    buffers.push_back(origins[base].value);
    addresses.push_back(conditions.getAllocationAddress(base));
    flags.push_back(
        FlagBuilder(rewriter, loc).materialize(conditions.isOwned(base)));
  }
  for (BaseId base : dealloc.mayAliases)
    retainedAddresses.push_back(conditions.getAllocationAddress(base));
  createDeallocsByAddress(rewriter, loc, buffers, addresses, flags,
                          retainedAddresses, deallocs);
}

void DeallocPlacement::createDeallocs(SmallVectorImpl<Operation *> &deallocs) {
  cleanupBlocks->createBlocks(rewriter, [&](BaseId base) {
    Value buffer = origins[base].value;
    if (Operation *op = createDealloc(rewriter, buffer.getLoc(), buffer,
                                      conditions.isOwned(base)))
      deallocs.push_back(op);
  });
  for (const PlannedDealloc &dealloc : plan) {
    Value buffer = origins[dealloc.base].value;
    setInsertionPoint(dealloc);
    if (!dealloc.batch.empty()) {
      createBatch(dealloc, deallocs);
      continue;
    }
    FlagBuilder flags(rewriter, buffer.getLoc());
    OpFoldResult condition = conditions.isOwned(dealloc.base);
    for (BaseId mayAlias : dealloc.mayAliases)
      condition = flags.createAnd(
          condition, conditions.createNoAliasCondition(dealloc.base, mayAlias));
    Operation *op = createDealloc(rewriter, buffer.getLoc(), buffer, condition);
    if (!op)
      continue;
    deallocs.push_back(op);
    if (isa<Attribute>(condition))
      continue;
    report.addMissedRemark(op, [&](Remark &remark) {
      remark.message = dealloc.mayAliases.empty()
                           ? "this dealloc needs a flag: the buffer is owned "
                             "on some paths only"
                           : "this dealloc needs a condition: on some paths "
                             "the buffer lives on in another value";
      for (BaseId mayAlias : dealloc.mayAliases)
        remark.addNote(origins[mayAlias].value.getLoc(), "that value");
    });
  }
}

bool DeallocPlacement::mayBeInitialized(BaseId base) {
  auto mayWrite = [](BufferUses::Use use) {
    return use.kind != BufferUses::Forward && use.kind != BufferUses::Return &&
           (use.kind != BufferUses::Access || !isa<memref::CastOp>(use.op));
  };
  if (!initializedComponents) {
    initializedComponents.emplace();
    for (unsigned index : llvm::seq(origins.size()))
      if ((!origins[index].value.getDefiningOp<memref::AllocOp>() &&
           origins[index].kind != BufferOrigins::Phi) ||
          llvm::any_of(analysis.uses[index], mayWrite))
        initializedComponents->insert(origins[index].component);
  }
  return initializedComponents->contains(origins[base].component);
}

/// For each of the many results of a saturated component, whether it differs
/// from the earlier ones.
DenseMap<OpOperand *, OpFoldResult>
DeallocPlacement::compareSaturatedResults(Operation *returnOp) {
  llvm::MapVector<ComponentId, SmallVector<OpOperand *>> results;
  for (OpOperand &operand : returnOp->getOpOperands())
    if (std::optional<BaseId> base = origins.findBaseBuffer(operand.get());
        base && analysis.aliasing.isSaturated(*base))
      results[origins[*base].component].push_back(&operand);
  DenseMap<OpOperand *, OpFoldResult> differs;
  rewriter.setInsertionPoint(returnOp);
  for (ArrayRef<OpOperand *> operands : llvm::make_second_range(results)) {
    if (operands.size() <= AddressList::kMaxUnrolledComparisons ||
        llvm::all_of(operands, [&](OpOperand *operand) {
          return ownedResults.contains(operand);
        }))
      continue;
    auto addresses = llvm::map_to_vector(operands, [&](OpOperand *operand) {
      return conditions.getAllocationAddress(
          *origins.findBaseBuffer(operand->get()));
    });
    AddressList list(rewriter, returnOp->getLoc(), addresses, {},
                     /*needsLoop=*/true);
    for (auto [index, operand] : llvm::enumerate(operands))
      differs[operand] = FlagBuilder(rewriter, returnOp->getLoc())
                             .createNot(list.contains(addresses[index], index));
  }
  return differs;
}

void DeallocPlacement::enforceResultOwnership(Operation *returnOp,
                                              DeallocPlacementOptions scope) {
  if (llvm::none_of(returnOp->getOpOperands(), [&](OpOperand &operand) {
        return isBuffer(operand.get()) && scope.mustBeOwned(operand);
      }))
    return;
  DenseMap<OpOperand *, OpFoldResult> differs =
      compareSaturatedResults(returnOp);

  DenseMap<unsigned, llvm::SmallSetVector<unsigned, 2>> returnedByComponent;
  for (OpOperand &operand : returnOp->getOpOperands()) {
    Value buffer = operand.get();
    if (!isBuffer(buffer))
      continue;
    std::optional<BaseId> base = origins.findBaseBuffer(buffer);
    Location loc = returnOp->getLoc();
    rewriter.setInsertionPoint(returnOp);
    FlagBuilder flags(rewriter, loc);
    OpFoldResult isOwned = flags.getConstant(!scope.mustBeOwned(operand) ||
                                             ownedResults.contains(&operand));
    if (base) {
      auto &earlier = returnedByComponent[origins[*base].component];
      if (isConstant(isOwned, false) && !earlier.contains(*base)) {
        isOwned = conditions.isOnHeap(*base);
        if (OpFoldResult isDistinct = differs.lookup(&operand))
          isOwned = flags.createAnd(isOwned, isDistinct);
        else
          for (unsigned other : analysis.aliasing.isSaturated(*base)
                                    ? earlier.getArrayRef()
                                    : analysis.aliasing.getMayAliases(*base))
            if (earlier.contains(other) && !isConstant(isOwned, false))
              isOwned = flags.createAnd(
                  isOwned, conditions.createNoAliasCondition(*base, other));
      }
      earlier.insert(*base);
    }
    if (isConstant(isOwned, true))
      continue;

    scf::IfOp phi;
    if (auto flag = dyn_cast<Value>(isOwned)) {
      phi = scf::IfOp::create(rewriter, loc, buffer.getType(), flag,
                              /*withElseRegion=*/true);

      rewriter.setInsertionPointToEnd(phi.thenBlock());
      scf::YieldOp::create(rewriter, loc, buffer);
      rewriter.setInsertionPointToEnd(phi.elseBlock());
    }
    Value copy = canAllocate(cast<BaseMemRefType>(buffer.getType()))
                     ? createCopy(rewriter, loc, buffer, buffer.getType(),
                                  !base || mayBeInitialized(*base))
                     : bufferization::CloneOp::create(rewriter, loc, buffer);
    addCopyRemark(copy, report, [&](Remark &remark) {
      remark.message = "the caller owns result " +
                       std::to_string(operand.getOperandNumber()) +
                       ", which may be an argument, a global or another result";
      remark.suggestion =
          "make the function private, or do not return this buffer";
    });
    if (phi)
      scf::YieldOp::create(rewriter, loc, copy);
    rewriter.modifyOpInPlace(
        returnOp, [&] { operand.set(phi ? phi.getResult(0) : copy); });
  }
}

void DeallocPlacement::commit() {
  conditions.commit();
  cleanupBlocks->commit(rewriter);
  for (auto [edge, block] : edgeBlocks) {
    Operation *branch = edge->getOwner();
    Block *successor = edge->get();
    SmallVector<Value> operands;
    auto interface = dyn_cast<BranchOpInterface>(branch);
    unsigned index = edge->getOperandNumber();
    if (interface &&
        !interface.getSuccessorOperands(index).getProducedOperandCount()) {
      SuccessorOperands passed = interface.getSuccessorOperands(index);
      operands = passed.getForwardedOperands();
      passed.erase(0, operands.size());
    } else {
      for (BlockArgument argument : successor->getArguments())
        operands.push_back(
            block->addArgument(argument.getType(), argument.getLoc()));
    }
    rewriter.setInsertionPointToEnd(block);
    cf::BranchOp::create(rewriter, branch->getLoc(), successor, operands);
    rewriter.modifyOpInPlace(
        branch, [&, edge = edge, block = block] { edge->set(block); });
  }
}

void hone::placeDeallocs(Rewriter &rewriter, const BufferAnalysis &analysis,
                         DeallocPlacementOptions scope, Report &report,
                         SmallVectorImpl<Operation *> &deallocs) {
  const BufferOrigins &origins = analysis.origins;
  BitVector owned = findOwnedOrigins(analysis, scope);
  for (BaseId base : llvm::seq(origins.size()))
    if (!owned.test(base) &&
        (origins[base].ownOrigins &
         (BufferOrigins::Heap | BufferOrigins::Argument)) &&
        scope.shouldFree(origins[base].value))
      reportLeak(analysis, base, report);

  SmallVector<Operation *> returns = getReturns(origins);
  DeallocPlacement placement(rewriter, analysis, owned, report);
  placement.planDeallocs(returns);
  placement.createDeallocs(deallocs);
  for (Operation *returnOp : returns)
    placement.enforceResultOwnership(returnOp, scope);
  placement.commit();
}
