//===- DropDeadLoopCycles.cpp - Carry less --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/DropDeadLoopCycles.h"
#include "Analysis/ControlFlow/CarriedValues.h"
#include "Support/BranchUtils.h"
#include "Transforms/DropDeadLoopCycles/DropParameters.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::hone;

using CarriedValueOwner = CarriedValues::CarriedValueOwner;

/// Redirects the uses of carried values that equal other values, and adds
/// those carried values to `replaced`.
static void replaceEqualValues(Rewriter &rewriter, const CarriedValues &carried,
                               bool dropDuplicates, BitVector &replaced) {
  bool changed = false;
  auto replace = [&](unsigned index, ArrayRef<Value> replacements) {
    for (auto [from, to] : llvm::zip_equal(carried[index].values, replacements))
      rewriter.replaceValue(from, to);
    replaced.set(index);
    changed = true;
  };
  // A phi of two duplicates is redundant, which can expose others.
  carried.forEachInvariant(replaced, replace);
  while (dropDuplicates) {
    changed = false;
    carried.forEachDuplicate(replaced, replace);
    if (!std::exchange(changed, false))
      break;
    carried.forEachInvariant(replaced, replace);
    if (!changed)
      break;
  }
}

namespace {
/// Erases carried values, editing each op and block once.
class CarriedValueEraser {
public:
  CarriedValueEraser(Rewriter &rewriter, const CarriedValues &carried,
                     const BitVector &dropped)
      : rewriter(rewriter), carried(carried), dropped(dropped) {}

  void erase(ArrayRef<CarriedValueOwner> ownerOps) {
    SetVector<Operation *> branches;
    for (const CarriedValueOwner &ownerOp : ownerOps) {
      if (isa<Operation *>(ownerOp.owner)) {
        eraseFromOp(ownerOp);
        continue;
      }
      markValues(ownerOp);
      for (Operation *branch : cast<Block *>(ownerOp.owner)->getUsers())
        branches.insert(branch);
    }
    for (Operation *branch : branches)
      eraseFromBranch(cast<BranchOpInterface>(branch));
    for (auto &[block, erased] : erasedArguments)
      block->eraseArguments(erased);
    for (auto &[op, positions] : updatedOps)
      op.finishDroppingCarriedValues(rewriter, positions);
  }

private:
  /// Marks the dropped arguments of `ownerOp`, and returns its dropped results.
  BitVector markValues(const CarriedValueOwner &ownerOp) {
    BitVector results(ownerOp.getOp()->getNumResults());
    for (unsigned index : ownerOp.getIndices()) {
      if (!dropped[index])
        continue;
      for (Value value : carried[index].values) {
        // The remaining uses feed other dropped values.
        value.dropAllUses();
        rewriter.remapHandles(value, nullptr);
        if (auto result = dyn_cast<OpResult>(value)) {
          results.set(result.getResultNumber());
          continue;
        }
        auto argument = cast<BlockArgument>(value);
        BitVector &erased = erasedArguments[argument.getOwner()];
        erased.resize(argument.getOwner()->getNumArguments());
        erased.set(argument.getArgNumber());
      }
    }
    return results;
  }

  void eraseFromOp(const CarriedValueOwner &ownerOp) {
    BitVector results = markValues(ownerOp);
    BitVector positions(ownerOp.end - ownerOp.begin);
    llvm::SmallMapVector<Operation *, BitVector, 4> erasedOperands;
    for (unsigned index : ownerOp.getIndices()) {
      if (!dropped[index])
        continue;
      positions.set(index - ownerOp.begin);
      for (OpOperand *source : carried[index].sources) {
        BitVector &erased = erasedOperands[source->getOwner()];
        erased.resize(source->getOwner()->getNumOperands());
        erased.set(source->getOperandNumber());
      }
    }
    for (auto &[owner, erased] : erasedOperands)
      eraseOperands(rewriter, owner, erased);
    Operation *op = ownerOp.getOp();
    if (results.any())
      op = eraseResults(rewriter, op, results);
    updatedOps.push_back({cast<CarriedValuesOpInterface>(op), positions});
  }

  void eraseFromBranch(BranchOpInterface branch) {
    updateForwardedOperands(
        rewriter, branch,
        [&](Block *successor, SmallVectorImpl<Value> &values) {
          auto found = erasedArguments.find(successor);
          if (found == erasedArguments.end())
            return;
          unsigned position = successor->getNumArguments() - values.size();
          unsigned numKept = 0;
          for (Value value : values)
            if (!found->second[position++])
              values[numKept++] = value;
          values.truncate(numKept);
        });
  }

  Rewriter &rewriter;
  const CarriedValues &carried;
  const BitVector &dropped;
  llvm::MapVector<Block *, BitVector> erasedArguments;
  SmallVector<std::pair<CarriedValuesOpInterface, BitVector>, 0> updatedOps;
};
} // namespace

static void explain(const CarriedValueOwner &ownerOp, const BitVector &replaced,
                    const BitVector &dropped,
                    const CarriedValueLiveness *liveness, Report &report) {
  for (unsigned index : ownerOp.getIndices()) {
    std::string name =
        (isa<Block *>(ownerOp.owner) ? "block argument #" : "carried value #") +
        std::to_string(index - ownerOp.begin);
    if (dropped[index]) {
      report.addPassedRemark(
          ownerOp.getOp(), "dropped " + name +
                               (replaced[index] ? ", which equals another value"
                                                : ", which nothing needs"));
    } else if (liveness) {
      // Metrics count a block's arguments towards the op around it.
      auto *block = dyn_cast<Block *>(ownerOp.owner);
      report.addMissedRemark(
          block ? block->getParentOp() : ownerOp.getOp(), [&](Remark &remark) {
            Operation *user = liveness->getUser(index);
            remark.isActionable = false;
            remark.message =
                name + (user ? " changes and is needed"
                             : " is of a kind that is never dropped");
            if (block)
              remark.addNote(block->getArgument(index - ownerOp.begin).getLoc(),
                             "the argument");
            if (user)
              remark.addNote(user->getLoc(),
                             "used by '" + user->getName().getStringRef() +
                                 "'");
          });
    }
  }
}

static void reportMissingInterface(const Targets &targets, Report &report) {
  targets.walk([&](Operation *op) {
    if (op->getNumResults() == 0 || isa<CarriedValuesOpInterface>(op) ||
        !isa<RegionBranchOpInterface, LoopLikeOpInterface>(op))
      return;
    report.addMissedRemark(
        op, "the op has no interface model, so its carried values remain",
        "implement hone::CarriedValuesOpInterface for it");
  });
}

LogicalResult hone::dropDeadLoopCycles(Rewriter &rewriter,
                                       const Targets &targets,
                                       const DropDeadLoopCyclesOptions &options,
                                       Report &report) {
  CarriedValues carried(targets,
                        options.typeFilter
                            ? function_ref<bool(Type)>(options.typeFilter)
                            : nullptr,
                        options.blocksOnly);
  PrivateSignatures signatures;
  if (options.dropDeadValues && options.eraseDeadOps)
    signatures = PrivateSignatures(targets);
  // A loop may only pass a value on once its calls do, and a function once its
  // loops do.
  constexpr unsigned kMaxRounds = 8;
  BitVector replaced(carried.size());
  forwardReturnedArguments(rewriter, signatures);
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    replaceEqualValues(rewriter, carried, options.dropDuplicates, replaced);
    if (!forwardReturnedArguments(rewriter, signatures))
      break;
  }

  BitVector dropped = replaced;
  std::optional<CarriedValueLiveness> liveness;
  if (options.dropDeadValues && (options.eraseDeadOps || carried.size())) {
    liveness.emplace(targets, carried, signatures,
                     /*keepOps=*/!options.eraseDeadOps, options.writers);
    for (unsigned index : llvm::seq(carried.size()))
      if (carried[index].kind != CarriedValue::Fixed &&
          !liveness->getUser(index))
        dropped.set(index);
  }

  bool emitMissedRemarks =
      report.areRemarksRequested() && options.emitMissedRemarks && liveness;
  if (emitMissedRemarks)
    reportMissingInterface(targets, report);
  SmallVector<CarriedValueOwner> ownersToUpdate;
  for (const CarriedValueOwner &ownerOp : carried.getOwners()) {
    auto *block = dyn_cast<Block *>(ownerOp.owner);
    if (liveness &&
        liveness->isDead(block ? block->getParentOp() : ownerOp.getOp()))
      continue;
    if (report.areRemarksRequested())
      explain(ownerOp, replaced, dropped,
              emitMissedRemarks ? &*liveness : nullptr, report);
    if (dropped.find_first_in(ownerOp.begin, ownerOp.end) >= 0)
      ownersToUpdate.push_back(ownerOp);
  }

  if (liveness)
    for (Operation *op : liveness->getOutermostDeadOps()) {
      if (op->getNumRegions())
        report.addPassedRemark(op, "erased an op that nothing needs");
      else if (options.writers && options.writers->contains(op))
        report.addPassedRemark(op, "erased a buffer that nothing reads");
      // Dead values form cycles, so no order erases all users first.
      op->dropAllUses();
      rewriter.eraseOp(op);
    }
  CarriedValueEraser(rewriter, carried, dropped).erase(ownersToUpdate);
  if (liveness)
    eraseDeadParameters(rewriter, signatures, *liveness, report);
  return success();
}
