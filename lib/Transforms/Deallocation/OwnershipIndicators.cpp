//===- OwnershipIndicators.cpp - Flags beside phi buffers -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Deallocation/OwnershipIndicators.h"
#include "Transforms/Deallocation/DeallocUtils.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

/// The region op that makes `phi`, or null for the argument of a branch.
static Operation *getRegionOp(Value phi) {
  if (Operation *op = phi.getDefiningOp())
    return op;
  Block *block = phi.getParentBlock();
  return block->isEntryBlock() ? block->getParentOp() : nullptr;
}

unsigned OwnershipIndicators::getPosition(Value phi) {
  if (auto result = dyn_cast<OpResult>(phi))
    return result.getOwner()->getNumResults() - result.getResultNumber();
  auto argument = cast<BlockArgument>(phi);
  return argument.getOwner()->getNumArguments() - argument.getArgNumber();
}

OwnershipIndicators::IndicatorId
OwnershipIndicators::getIndicator(Value phi, int64_t predicateId, Type type) {
  Operation *op = getRegionOp(phi);
  auto loop = dyn_cast_or_null<scf::WhileOp>(op);
  bool isInit = !loop || phi.getParentBlock() == loop.getBeforeBody();
  void *site = op && (!loop || !isInit) ? op : getDefiningOpOrBlock(phi);
  auto [entry, isNew] = indicatorOf.try_emplace(
      {site, getPosition(phi), predicateId}, flags.size());
  if (isNew) {
    flags.emplace_back().isInit = isInit;
    flags.back().type = type;
    (op ? opIndicators[op] : blockIndicators[phi.getParentBlock()])
        .push_back(entry->second);
  }
  return entry->second;
}

Value OwnershipIndicators::getFlag(IndicatorId indicator, Value phi) {
  Value &flag =
      isa<OpResult>(phi) ? flags[indicator].result : flags[indicator].argument;
  if (!flag)
    flag = placeholders.addArgument(flags[indicator].type, phi.getLoc());
  return flag;
}

void OwnershipIndicators::setInput(IndicatorId indicator,
                                   const BufferOrigins::Input &input,
                                   OpFoldResult flag) {
  assert(input.operand && flag && "expected a flag for an operand");
  void *predecessor = input.operand->getOwner();
  flags[indicator].inputs[input.edge ? input.edge : predecessor] = flag;
}

Value OwnershipIndicators::getInput(const Flag &flag, void *predecessor) {
  OpFoldResult input = flag.inputs.lookup(predecessor);
  if (auto value = dyn_cast_if_present<Value>(input))
    return value;
  if (flag.type.isIndex()) {
    rewriter.setInsertionPointToStart(&scope->getRegion(0).front());
    return arith::ConstantIndexOp::create(rewriter, scope->getLoc(), 0);
  }
  bool isTrue = input && isConstant(input, true);
  if (!constants[isTrue]) {
    rewriter.setInsertionPointToStart(&scope->getRegion(0).front());
    FlagBuilder builder(rewriter, scope->getLoc());
    constants[isTrue] = builder.materialize(builder.getConstant(isTrue));
  }
  return constants[isTrue];
}

void OwnershipIndicators::addArgument(Block *block, const Flag &flag) {
  Value argument = block->addArgument(flag.type, block->getParent()->getLoc());
  if (flag.argument)
    replacements.push_back({flag.argument, argument});
}

void OwnershipIndicators::addOperands(Operation *op, const Flag &flag) {
  auto pass = [&](Operation *predecessor) {
    appendOperand(rewriter, predecessor, getInput(flag, predecessor));
  };
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    addArgument(flag.isInit ? loop.getBeforeBody() : loop.getAfterBody(), flag);
    if (!flag.isInit)
      return pass(loop.getConditionOp());
    pass(loop);
    return pass(loop.getYieldOp());
  }
  if (isa<LoopLikeOpInterface>(op)) {
    addArgument(&op->getRegion(0).front(), flag);
    pass(op);
  }
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (isa<RegionBranchTerminatorOpInterface>(block.back()))
        pass(&block.back());
}

void OwnershipIndicators::addResults(Operation *op,
                                     ArrayRef<IndicatorId> indicators) {
  SmallVector<Value> placeholders;
  SmallVector<Type> types;
  for (IndicatorId indicator : indicators)
    if (!isa<scf::WhileOp>(op) || !flags[indicator].isInit) {
      placeholders.push_back(flags[indicator].result);
      types.push_back(flags[indicator].type);
    }
  if (placeholders.empty())
    return;
  ResultRange results = appendResults(rewriter, op, types);
  for (auto [placeholder, result] : llvm::zip(placeholders, results))
    if (placeholder)
      placeholder.replaceAllUsesWith(result);
}

void OwnershipIndicators::commit() {
  for (auto &[block, indicators] : blockIndicators) {
    for (IndicatorId indicator : indicators) {
      addArgument(block, flags[indicator]);
      for (BlockOperand &edge : block->getUses())
        cast<BranchOpInterface>(edge.getOwner())
            .getSuccessorOperands(edge.getOperandNumber())
            .append(getInput(flags[indicator], &edge));
    }
  }
  // A flag may be a result of an op that is rebuilt, so it is used first.
  for (auto &[op, indicators] : opIndicators)
    for (IndicatorId indicator : indicators)
      addOperands(op, flags[indicator]);
  for (auto [placeholder, argument] : replacements)
    placeholder.replaceAllUsesWith(argument);
  for (auto &[op, indicators] : opIndicators)
    addResults(op, indicators);
}
