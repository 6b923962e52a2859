//===- DefinitionMotion.cpp - Moves pure producers up ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/DefinitionMotion.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "hone/Analysis/Targets.h"
#include "hone/Transforms/MoveDefinitions.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::hone;

/// Why `op` cannot move before the point; empty if it can.
StringRef DefinitionMotion::checkMovable(Operation *op) {
  if (op == point)
    return "is the op that they should precede";
  if (op->isAncestor(point))
    return "holds the op that they should precede";
  if (getScope(op->getParentOp()) != getScope(point->getParentOp()))
    return "is in another function";
  // Otherwise the op's present users could lose sight of it.
  if (!point->isAncestor(op) && !order.properlyDominates(point, op))
    return "is not always preceded by that op";
  // Only an op with effects could change the contents that it reads.
  if (isa<bufferization::ToTensorOp>(op) &&
      op->getBlock() == point->getBlock() &&
      guards.getEffectfulOps(point, op).empty())
    return {};
  if (!isMemoryEffectFree(op) || op->hasTrait<OpTrait::IsTerminator>())
    return "has side effects";
  if (isSafeToSpeculate(op))
    return {};
  if (op->getBlock() != point->getBlock())
    return "may be undefined outside its guard";
  if (guards.findBetween(point, op))
    return "may be undefined before the side effects that precede it";
  return {};
}

DefinitionMotion::DefinitionMotion(ValueRange values, Operation *point,
                                   IncrementalDominanceInfo &order,
                                   Guards &guards, unsigned maxOps)
    : point(point), order(order), guards(guards) {
  // An entry with a flag has its operands planned already.
  SmallVector<std::pair<Value, bool>> stack;
  for (Value value : llvm::reverse(values))
    stack.emplace_back(value, false);
  SmallPtrSet<Operation *, 8> seen;
  Operation *scope = getScope(point->getParentOp());
  while (!stack.empty()) {
    auto [value, isReady] = stack.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (isReady) {
      ops.push_back(op);
      continue;
    }
    Operation *owner = value.getParentBlock()->getParentOp();
    if (order.dominates(value, point) && getScope(owner) == scope)
      continue;
    if (op && !seen.insert(op).second)
      continue;
    if (!op)
      cause = "defines a needed block argument too late";
    else if (maxOps-- == 0)
      cause = "ends too long a chain of producers";
    else
      cause = checkMovable(op);
    if (!cause.empty()) {
      blocker = op ? op : owner;
      ops.clear();
      return;
    }
    stack.emplace_back(value, true);
    for (Value operand : llvm::reverse(op->getOperands()))
      stack.emplace_back(operand, false);
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
      stack.emplace_back(use->get(), false);
    });
  }
}

void DefinitionMotion::apply(RewriterBase &rewriter) {
  assert(!blocker && "expected a legal motion");
  for (Operation *op : ops) {
    rewriter.moveOpBefore(op, point);
    order.invalidate(op);
  }
}

LogicalResult hone::moveDefinitions(Rewriter &rewriter, ValueRange values,
                                    Operation *point, Report &report) {
  if (!point->getBlock())
    return report.emitSilenceableError(
        point, "cannot move definitions before the top-level op; name an op in "
               "a function");
  IncrementalDominanceInfo order;
  Guards guards(order);
  DefinitionMotion motion(values, point, order, guards);
  if (Operation *blocker = motion.getBlocker())
    return report.emitSilenceableError(blocker,
                                       "cannot move the definitions: '" +
                                           blocker->getName().getStringRef() +
                                           "' " + motion.getCause());
  motion.apply(rewriter);
  for (Operation *op : motion.getOps())
    report.addPassedRemark(op, "moved up");
  return success();
}
