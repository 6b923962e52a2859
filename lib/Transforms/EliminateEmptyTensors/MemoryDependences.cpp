//===- MemoryDependences.cpp - What may not come before an insertion ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/EliminateEmptyTensors/MemoryDependences.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "hone/Analysis/Signatures.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;
using bufferization::MaterializeInDestinationOp;
using bufferization::ToTensorOp;

/// Bounds the ops that one question looks at.
static constexpr size_t kMaxInterveningOps = 256;

const BufferOrigins &MemoryDependences::getOrigins(Operation *op) {
  if (!origins)
    origins.emplace(getScope(op), calls);
  return *origins;
}

/// The value whose buffer `memref`, which `user` uses, certainly shares.
Value MemoryDependences::getBase(Value memref, Operation *user) {
  auto base = getOrigins(user).findBaseBuffer(memref);
  return base ? (*origins)[*base].value : memref;
}

/// Whether `op` promises that no other such op has a buffer that aliases its
/// own.
static bool isRestrict(Operation *op) {
  auto materialize = dyn_cast<MaterializeInDestinationOp>(op);
  auto view = dyn_cast<ToTensorOp>(op);
  return (materialize && materialize.getRestrict()) ||
         (view && view.getRestrict());
}

MemoryDependences::MemoryDependences(EliminationState &state,
                                     ArrayRef<Operation *> opsOfScope)
    : state(state), unrestrictedOps(state.order, [&state](Operation *op) {
        return !isMemoryEffectFree(op) && !isRestrict(op) &&
               !state.wasRestrict.contains(op);
      }) {
  for (Operation *op : opsOfScope) {
    if (auto materialize = dyn_cast<MaterializeInDestinationOp>(op);
        materialize && isBuffer(materialize.getDest()))
      ++numMaterializations[getBase(materialize.getDest(), op)];
    if (auto view = dyn_cast<ToTensorOp>(op)) {
      viewOfBase.try_emplace(getBase(view.getBuffer(), op), op);
      if (!view.getRestrict())
        unrestrictedViews.push_back(op);
    }
  }
}

FailureReason MemoryDependences::findInterveningGuard(Operation *from,
                                                      Operation *to) {
  Operation *guard = state.guards.findBetween(from, to);
  if (!guard)
    return {};
  return {guard, "may be what keeps the slice in bounds",
          "assert before the tensor is computed"};
}

FailureReason MemoryDependences::findInterveningAccess(Operation *from,
                                                       Operation *materialize) {
  Value base = getBase(materialize->getOperand(1), materialize);
  // Nothing else may access a new destination argument before the function
  // returns.
  if (base == materialize->getOperand(1) && base.hasOneUse() &&
      getArgumentAttr(base, kResultAttrName))
    return {};
  constexpr StringLiteral kViews =
      "makes a tensor of memory that may be the destination";
  if (Operation *op = base.getDefiningOp<bufferization::ToBufferOp>())
    return {op, "ties the destination to another tensor"};
  if (Operation *view = viewOfBase.lookup(base))
    return {view, kViews};
  for (auto [index, view] : llvm::enumerate(unrestrictedViews))
    if (index == kMaxInterveningOps ||
        origins->mayAlias(base, view->getOperand(0)))
      return {view, kViews, "mark it restrict if it is not"};

  // All other restrict ops then have another base.
  ArrayRef<Operation *> ops =
      numMaterializations.lookup(base) == 1
          ? unrestrictedOps.getRange(from, materialize)
          : state.guards.getEffectfulOps(from, materialize);
  for (auto [index, op] : llvm::enumerate(ops)) {
    auto mayTouch = [&](Operation *nested) {
      bool isExclusive =
          isRestrict(nested) || state.wasRestrict.contains(nested);
      return mayNotReturn(nested) ||
                     llvm::any_of(
                         getMemoryAccesses(nested),
                         [&](MemoryAccess access) {
                           return access.isOfUnknownMemory() ||
                                  (isExclusive
                                       ? getBase(access.value, nested) == base
                                       : origins->mayAlias(access.value, base));
                         })
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    };
    if (index == kMaxInterveningOps || op->walk(mayTouch).wasInterrupted())
      return {op, "may access the destination before the materialization",
              "move it before the producer or after the materialization"};
  }
  return {};
}
