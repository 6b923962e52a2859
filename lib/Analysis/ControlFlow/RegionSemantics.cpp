//===- RegionSemantics.cpp - How an op runs its regions -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Interfaces/Corrections.h"
#include "Support/Workarounds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/Interfaces/MaskingOpInterface.h"

using namespace mlir;
using namespace mlir::hone;

static ControlFlowKind getLoopKind(LoopLikeOpInterface loop) {
  MutableArrayRef<OpOperand> inits = loop.getInitsMutable();
  if (loop->getNumRegions() != 1 || !loop->getRegion(0).hasOneBlock() ||
      inits.size() != loop->getNumResults())
    return ControlFlowKind::Unknown;
  // Only an iter_arg, which one iteration yields to the next, orders them.
  bool isFor = inits.empty() ? hasProperty(loop, OpProperty::SequentialLoop)
                             : inits.end() == loop->getOpOperands().end() &&
                                   loop.getYieldedValuesMutable();
  return isFor ? ControlFlowKind::ForLoop : ControlFlowKind::Unknown;
}

ControlFlowKind hone::getControlFlowKind(Operation *op) {
  if (op->getNumRegions() == 0)
    return ControlFlowKind::Unknown;
  if (isa<scf::ForOp, affine::AffineForOp>(op))
    return ControlFlowKind::ForLoop;
  if (isa<scf::WhileOp>(op))
    return ControlFlowKind::WhileLoop;
  if (isa<scf::IfOp, scf::IndexSwitchOp>(op))
    return ControlFlowKind::Conditional;
  if (op->hasTrait<OpTrait::HasParallelRegion>())
    return ControlFlowKind::ParallelLoop;

  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  if (!branch || !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
      isAsynchronous(op) || isConvergent(op))
    return ControlFlowKind::Unknown;
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    return getLoopKind(loop);
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    SmallVector<RegionSuccessor, 2> successors;
    branch.getSuccessorRegions(region, successors);
    if (region.getNumArguments() ||
        !llvm::all_of(successors, [&](RegionSuccessor successor) {
          return leavesRegionOp(successor) &&
                 getInputs(successor).size() == op->getNumResults();
        }))
      return ControlFlowKind::Unknown;
  }
  return ControlFlowKind::Conditional;
}

bool hone::mayRepeatRegions(Operation *op) {
  if (isa<LoopLikeOpInterface>(op))
    return true;
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
    return branch.hasLoop();
  return !isa<ModuleOp, FunctionOpInterface, InParallelOpInterface,
              vector::MaskingOpInterface>(op);
}

bool hone::isMultiwayConditional(Operation *op) {
  return op->getNumRegions() > 1 &&
         getControlFlowKind(op) == ControlFlowKind::Conditional &&
         llvm::all_of(op->getRegions(), [&](Region &region) {
           return region.hasOneBlock() &&
                  region.front().back().getNumOperands() == op->getNumResults();
         });
}

bool hone::maySkipRegions(Operation *op) {
  SmallVector<RegionSuccessor, 2> successors;
  cast<RegionBranchOpInterface>(op).getSuccessorRegions(
      RegionBranchPoint::parent(), successors);
  return llvm::any_of(successors, leavesRegionOp);
}

std::optional<std::pair<Value, bool>> hone::getEntryCondition(Block *block) {
  auto conditional = dyn_cast<scf::IfOp>(block->getParentOp());
  if (!conditional)
    return std::nullopt;
  return std::pair<Value, bool>(conditional.getCondition(),
                                block == conditional.thenBlock());
}

bool hone::mayHaveZeroTripCount(Operation *loop) {
  std::optional<APInt> tripCount =
      cast<LoopLikeOpInterface>(loop).getStaticTripCount();
  return !tripCount || tripCount->isZero();
}

bool hone::hasSharedOutputs(Operation *op) {
  return op->hasTrait<OpTrait::HasParallelRegion>() &&
         isa<DestinationStyleOpInterface>(op) &&
         isa<InParallelOpInterface>(op->getRegion(0).front().back());
}

OpOperand *hone::getSharedOutputInit(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  Operation *op = argument ? argument.getOwner()->getParentOp() : nullptr;
  return op && hasSharedOutputs(op)
             ? cast<LoopLikeOpInterface>(op).getTiedLoopInit(argument)
             : nullptr;
}

bool hone::executesAtMostOnce(Operation *op, Value value) {
  for (; op->getBlock() != value.getParentBlock(); op = op->getParentOp())
    if (!op->getParentRegion()->hasOneBlock() ||
        mayRepeatRegions(op->getParentOp()))
      return false;
  return true;
}

BlockArgument hone::getTiedIterArg(OpResult result) {
  Operation *op = result.getOwner();
  if (getControlFlowKind(op) != ControlFlowKind::ForLoop &&
      !hasSharedOutputs(op))
    return nullptr;
  return op->getRegion(0).getArguments().take_back(
      op->getNumResults())[result.getResultNumber()];
}

static Reduction getReduction(scf::ParallelOp loop, unsigned index) {
  Operation *reduce = loop.getBody()->getTerminator();
  return {loop->getResult(index), &loop.getInitValsMutable()[index],
          &reduce->getOpOperand(index), &reduce->getRegion(index).front()};
}

SmallVector<Reduction, 0> hone::getReductions(Operation *op) {
  SmallVector<Reduction, 0> reductions;
  if (auto loop = dyn_cast<scf::ParallelOp>(op))
    for (unsigned index : llvm::seq(op->getNumResults()))
      reductions.push_back(getReduction(loop, index));
  return reductions;
}

std::optional<Reduction> hone::findReduction(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto loop = dyn_cast<scf::ParallelOp>(op)) {
    unsigned firstInit = op->getNumOperands() - op->getNumResults();
    if (use.getOperandNumber() >= firstInit)
      return getReduction(loop, use.getOperandNumber() - firstInit);
  }
  if (!isa<scf::ReduceOp, scf::ReduceReturnOp>(op))
    return std::nullopt;
  return getReduction(op->getParentOfType<scf::ParallelOp>(),
                      isa<scf::ReduceOp>(op)
                          ? use.getOperandNumber()
                          : op->getParentRegion()->getRegionNumber());
}
