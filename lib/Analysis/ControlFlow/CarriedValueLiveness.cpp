//===- CarriedValueLiveness.cpp - What a program needs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/CarriedValues.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

/// Whether the verifier of an op that has no interface model may require `op`,
/// as those of OpenMP's and OpenACC's loop wrappers do.
static bool mayBePartOfWrapper(Operation *op) {
  if (!isa<CarriedValuesOpInterface>(op))
    return op->getNumResults() == 0 && !op->hasTrait<OpTrait::IsTerminator>();
  while ((op = op->getParentOp()) && isa<LoopLikeOpInterface>(op))
    if (!isa<CarriedValuesOpInterface>(op))
      return true;
  return false;
}

/// Whether `op` must run even if nothing uses its results. The ops in its
/// regions answer for themselves, which keeps deep nests linear.
static bool isLivenessRoot(Operation *op) {
  if (op->getNumRegions() &&
      op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
      !isa<MemoryEffectOpInterface, SymbolOpInterface>(op)) {
    auto model = dyn_cast<CarriedValuesOpInterface>(op);
    return (model && model.neverFinishes()) || mayBePartOfWrapper(op);
  }
  if (op->hasTrait<OpTrait::IsTerminator>())
    return !isMemoryEffectFree(op);
  return !wouldOpBeTriviallyDead(op);
}

CarriedValueLiveness::CarriedValueLiveness(const Targets &targets,
                                           const CarriedValues &carried,
                                           const PrivateSignatures &signatures,
                                           bool keepOps,
                                           const WritersMap *writers)
    : carried(carried), signatures(signatures),
      liveInSignatures(signatures.size()), writers(writers),
      users(carried.size()) {
  DenseSet<Operation *> allWriters;
  if (writers)
    for (ArrayRef<Operation *> ofAllocation : llvm::make_second_range(*writers))
      allWriters.insert_range(ofAllocation);
  targets.walk([&](Operation *op) { ops.push_back(op); });
  dead.reserve(ops.size());
  dead.insert_range(ops);
  sources.reserve(2 * carried.size());
  for (unsigned index : llvm::seq(carried.size())) {
    if (carried[index].kind == CarriedValue::Fixed)
      continue;
    sources.insert_range(carried[index].sources);
    combiners.insert_range(carried[index].combiners);
  }

  for (unsigned index : llvm::seq(signatures.size()))
    sources.insert_range(signatures[index].sources);

  // Only the results of roots can be seen from outside.
  SmallVector<OpOperand *> outsideUses;
  for (Operation *root : targets.getRoots())
    for (OpOperand &use : root->getUses())
      if (!dead.contains(use.getOwner()))
        outsideUses.push_back(&use);
  for (OpOperand *use : outsideUses)
    markValue(use->get(), use->getOwner());

  // Going backwards, most ops are marked before their effects are asked for.
  for (Operation *op : llvm::reverse(ops)) {
    propagate();
    if (!isDead(op) || combiners.contains(op) || allWriters.contains(op))
      continue;
    if (keepOps || isLivenessRoot(op))
      markOp(op);
  }
  propagate();
}

void CarriedValueLiveness::markOp(Operation *op) {
  if (dead.erase(op))
    pendingOps.push_back(op);
}

void CarriedValueLiveness::markValue(Value value, Operation *user) {
  if (Operation *op = value.getDefiningOp())
    markOp(op);
  if (std::optional<unsigned> index = carried.find(value))
    markCarried(*index, user);
  if (std::optional<unsigned> index = signatures.find(value);
      index && !liveInSignatures[*index]) {
    liveInSignatures.set(*index);
    pendingCarried.push_back(&signatures[*index]);
  }
}

void CarriedValueLiveness::markCarried(unsigned index, Operation *user) {
  if (users[index])
    return;
  users[index] = user;
  pendingCarried.push_back(&carried[index]);
}

void CarriedValueLiveness::propagate() {
  while (!pendingOps.empty() || !pendingCarried.empty()) {
    if (!pendingCarried.empty()) {
      const CarriedValue &entry = *pendingCarried.pop_back_val();
      for (OpOperand *source : entry.sources)
        markValue(source->get(), source->getOwner());
      for (Operation *combiner : entry.combiners)
        markOp(combiner);
      continue;
    }

    Operation *op = pendingOps.pop_back_val();
    if (Operation *parent = op->getParentOp())
      markOp(parent);
    if (writers)
      for (Operation *writer : writers->lookup(op))
        markOp(writer);
    bool mayForward =
        op->getNumRegions() || !op->getNextNode() || isa<func::CallOp>(op);
    for (OpOperand &operand : op->getOpOperands())
      if (!mayForward || !sources.contains(&operand))
        markValue(operand.get(), op);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (block.mightHaveTerminator() && !combiners.contains(&block.back()))
          markOp(&block.back());
  }
}

SmallVector<Operation *> CarriedValueLiveness::getOutermostDeadOps() const {
  if (dead.empty())
    return {};
  return llvm::filter_to_vector(llvm::reverse(ops), [&](Operation *op) {
    return isDead(op) && !isDead(op->getParentOp());
  });
}
