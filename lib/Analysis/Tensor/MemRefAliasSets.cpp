//===- MemRefAliasSets.cpp - Memrefs that tensors may live in -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/MemRefAliasSets.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/CaptureTracker.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::hone;

/// Adds to `set` what its uses capture.
static void addCaptures(MemRefAliasSets::Set &set, const ProgramOrder &order,
                        const DenseSet<OpOperand *> &forwarded,
                        CaptureTracker &tracker) {
  for (auto [point, operand] : set.uses) {
    Operation *op = operand->getOwner();
    if (op->hasTrait<OpTrait::ReturnLike>() &&
        isa<FunctionOpInterface>(op->getParentOp())) {
      set.isReturned = true;
      continue;
    }
    Captures captures;
    // A view may have been made in a block that its buffer outlives.
    Block *definingBlock = skipViews(operand->get()).getParentBlock();
    tracker.trackEnclosingOps(op, definingBlock, captures);
    if (!forwarded.contains(operand) && !isa<bufferization::ToTensorOp>(op))
      tracker.trackOperand(*operand, definingBlock, isBuffer, captures);
    set.escapes |= bool(captures.escape);
    set.isWritten |= captures.isWritten || captures.escape;
    set.isCaptured |=
        captures.escape || captures.isRetained || !captures.users.empty();
    for (Operation *user : captures.users)
      if (ProgramIndex end = order.findEnd(user)) {
        const ProgramOrder::Loop *loop =
            order.getOutermostLoopAfter(end, point);
        set.capturedUntil = std::max(set.capturedUntil, loop ? loop->end : end);
      }
  }
}

MemRefAliasSets::MemRefAliasSets(const ProgramOrder &order,
                                 TransitiveEffects &effects) {
  llvm::IntEqClasses classes;
  auto getId = [&](Value value) {
    unsigned id = setOf.try_emplace(value, setOf.size()).first->second;
    classes.grow(setOf.size());
    return id;
  };
  auto join = [&](Value lhs, Value rhs) {
    unsigned id = getId(lhs);
    classes.join(id, getId(rhs));
  };

  DenseSet<Value> forwarded;
  DenseSet<OpOperand *> forwardedOperands;
  DenseMap<StringAttr, Value> globals;

  SmallVector<std::pair<ProgramIndex, OpOperand *>> uses;
  for (ProgramIndex point : llvm::seq(order.size())) {
    Operation *op = order[point].op;
    if (order[point].kind != ProgramOrder::Step::Op)
      continue;

    forEachFlowEdge(op, [&](FlowEdge edge) {
      if (isBuffer(edge.to) && isBuffer(edge.from->get())) {
        join(edge.from->get(), edge.to);
        forwarded.insert(edge.to);
        forwardedOperands.insert(edge.from);
      }
    });
    if (auto global = dyn_cast<memref::GetGlobalOp>(op))
      join(global, globals.try_emplace(global.getNameAttr().getAttr(), global)
                       .first->second);
    for (OpOperand &operand : op->getOpOperands())
      if (isBuffer(operand.get())) {
        getId(operand.get());
        uses.emplace_back(point, &operand);
      }
    for (Value result : llvm::make_filter_range(op->getResults(), isBuffer)) {
      getId(result);
      if (forwarded.contains(result) ||
          hasEffect<MemoryEffects::Allocate>(op, result))
        continue;
      for (Value operand : llvm::make_filter_range(op->getOperands(), isBuffer))
        join(result, operand);
    }
  }

  classes.compress();
  sets.resize(classes.getNumClasses());
  for (auto &[value, id] : setOf) {
    Set &set = sets[id = classes[id]];
    Operation *op = value.getDefiningOp();
    set.start =
        std::min(set.start, op ? order[order.findEnd(op)].begin
                               : order.getStart(value.getParentBlock()));
    bool isOwn = op && (isa<bufferization::ToBufferOp>(op) ||
                        hasEffect<MemoryEffects::Allocate>(op, value));
    set.isShared |= !isOwn && !forwarded.contains(value);
  }
  for (auto [point, operand] : uses) {
    Set &set = sets[setOf[operand->get()]];
    set.uses.emplace_back(point, operand);
    set.isWritten |= mayWrite(*operand);
  }
  CaptureTracker tracker(effects);
  for (Set &set : sets) {
    addCaptures(set, order, forwardedOperands, tracker);
    set.isShared |= set.isCaptured || set.isReturned;
  }
}
