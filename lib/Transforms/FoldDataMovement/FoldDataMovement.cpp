//===- FoldDataMovement.cpp - Reads through indexing maps -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/FoldDataMovement.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/MemorySpaces.h"
#include "Analysis/Tensor/TensorUseDefGraph.h"
#include "Transforms/FoldDataMovement/OperandFold.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
/// An op that keeps a producer, and the end of a sentence about it.
struct Blocker {
  Operation *op = nullptr;
  StringRef cause = {};
};
} // namespace

/// Collects the inputs that read the result of `producer`, and the uses that
/// copy a slice of it. If any other use remains, so does the result.
static Blocker collectReaders(Operation *producer,
                              SmallVectorImpl<OpOperand *> &readers,
                              SmallVectorImpl<OpOperand *> &insertions) {
  int64_t remainingElements =
      getNumElements(producer->getResult(0)).value_or(0);
  // Each value, and whether a slice leads to it.
  SmallVector<std::pair<Value, bool>> worklist = {
      {producer->getResult(0), false}};
  while (!worklist.empty()) {
    auto [value, isSliced] = worklist.pop_back_val();
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      auto reader = dyn_cast<linalg::LinalgOp>(user);
      if (reader && reader.isDpsInput(&use) && reader.hasPureTensorSemantics())
        readers.push_back(&use);
      else if (isUnitReshape(user))
        worklist.push_back({user->getResult(0), isSliced});
      else if (isa<tensor::ExtractSliceOp>(user) && !isSliced)
        worklist.push_back({user->getResult(0), true});
      else if (std::optional<int64_t> count = getNumElements(value);
               isSliced && count &&
               executesAtMostOnce(user, producer->getResult(0)) &&
               (isa<tensor::ConcatOp>(user) ||
                getInsertion(user).source == &use) &&
               (remainingElements -= *count) >= 0)
        insertions.push_back(&use);
      else if (!isa<tensor::DimOp>(user))
        return {user, "cannot take it through an indexing map"};
    }
  }
  // An op may take one element as several operands.
  auto getRead = [](OpOperand *input) {
    auto reader = cast<linalg::LinalgOp>(input->getOwner());
    return std::tuple(input->getOwner(), input->get(),
                      reader.getMatchingIndexingMap(input));
  };
  bool hasSeveralReads = !llvm::all_equal(llvm::map_range(readers, getRead));
  for (OpOperand *input : readers) {
    if (StringRef cause = OperandFold(producer, *input).check(hasSeveralReads);
        !cause.empty())
      return {input->getOwner(), cause};
  }
  return {};
}

/// Erases `op` and the views that lead to it from `producer`, as far as they
/// are unused.
static void eraseUnusedViews(Rewriter &rewriter, Operation *op,
                             Operation *producer) {
  while (op != producer && op->use_empty())
    rewriter.eraseOp(std::exchange(op, op->getOperand(0).getDefiningOp()));
}

static void foldIntoReaders(Rewriter &rewriter, Operation *producer,
                            ArrayRef<OpOperand *> readers,
                            DenseSet<Operation *> &editable, Report &report) {
  llvm::MapVector<Operation *, SmallVector<unsigned, 1>> inputsOf;
  for (OpOperand *input : readers)
    inputsOf[input->getOwner()].push_back(input->getOperandNumber());
  for (auto [reader, indices] : inputsOf) {
    bool isEditable = editable.erase(reader);
    for (unsigned index : indices) {
      Operation *view = reader->getOperand(index).getDefiningOp();
      // An earlier input may have had the only other bound of a loop.
      OperandFold fold(producer, reader->getOpOperand(index));
      if (!fold.check(/*hasOtherReaders=*/false).empty())
        continue;
      reader = fold.apply(rewriter);
      eraseUnusedViews(rewriter, view, producer);
    }
    if (isEditable)
      editable.insert(reader);
    report.addPassedRemark(reader, "reads the source of '" +
                                       producer->getName().getStringRef() +
                                       "' directly");
  }
  if (!llvm::all_of(producer->getUsers(), llvm::IsaPred<tensor::DimOp>))
    return;
  rewriter.replaceAllUsesWith(producer->getResult(0), producer->getOperand(1));
  Operation *init = producer->getOperand(1).getDefiningOp();
  editable.erase(producer);
  rewriter.eraseOp(producer);
  if (init->use_empty())
    rewriter.eraseOp(init);
}

/// Puts a copy before `use`, and returns its input. It becomes a smaller
/// producer, which can then write where the slice was going to be copied.
static OpOperand *insertCopy(Rewriter &rewriter, OpOperand &use) {
  Value slice = use.get();
  rewriter.setInsertionPointAfterValue(slice);
  Value empty = tensor::EmptyOp::create(rewriter, slice.getLoc(),
                                        slice.getType(), ValueRange());
  auto copy = linalg::CopyOp::create(rewriter, slice.getLoc(), slice, empty);
  rewriter.modifyOpInPlace(use.getOwner(), [&] { use.set(copy.getResult(0)); });
  return &copy->getOpOperand(0);
}

/// Whether the program frees the buffer of `tensor`, which a reader could then
/// outlive. `cache` has the answers by buffer.
static bool isFreedExplicitly(Value tensor, DenseMap<Value, bool> &cache) {
  while (tensor.getDefiningOp() &&
         (isReshape(tensor.getDefiningOp()) ||
          tensor.getDefiningOp<tensor::ExtractSliceOp>()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  if (Value buffer = getViewedMemRef(tensor.getDefiningOp()))
    tensor = skipViews(buffer);
  auto [entry, isNew] = cache.try_emplace(tensor);
  if (isNew)
    entry->second = llvm::any_of(
        tensor.getUsers(),
        llvm::IsaPred<bufferization::DeallocTensorOp, memref::DeallocOp>);
  return entry->second;
}

/// Tries each producer of `scope` once. Returns whether any was folded.
static bool foldScope(Rewriter &rewriter, Operation *scope,
                      DenseSet<Operation *> &editable, Report &report) {
  SmallVector<Operation *> producers;
  if (scope != getScope(scope))
    forEachCapturedValue(scope, [&](Value value) {
      Operation *op = value.getDefiningOp();
      while (op && (isUnitReshape(op) || isa<tensor::ExtractSliceOp>(op)))
        op = op->getOperand(0).getDefiningOp();
      if (op && isDataMovement(op) && !llvm::is_contained(producers, op))
        producers.push_back(op);
    });

  // The sources of those are not in the scope.
  Operation *analyzed = producers.empty() ? scope : getScope(scope);
  walkScope(scope, [&](Operation *op) {
    if (isDataMovement(op))
      producers.push_back(op);
  });
  if (producers.empty())
    return false;
  DenseSet<Value> inMemorySpace = findTensorsInMemorySpaces(analyzed);
  DenseMap<Value, bool> freed;
  llvm::erase_if(producers, [&](Operation *op) {
    return inMemorySpace.contains(op->getOperand(0)) ||
           isFreedExplicitly(op->getOperand(0), freed);
  });

  SmallVector<std::pair<Operation *, Blocker>> missed;
  // A fold may replace its readers, which then wait for the next round.
  DenseSet<Operation *> edited;
  for (Operation *producer : llvm::reverse(producers)) {
    if (edited.contains(producer))
      continue;
    SmallVector<OpOperand *> readers, insertions;
    Blocker blocker = collectReaders(producer, readers, insertions);
    bool isTarget = editable.contains(producer);
    if (blocker.op && isTarget)
      missed.push_back({producer, blocker});
    if (blocker.op || (readers.empty() && insertions.empty()) ||
        (!isTarget &&
         (!insertions.empty() || !llvm::all_of(readers, [&](OpOperand *input) {
           return editable.contains(input->getOwner());
         }))))
      continue;
    for (OpOperand *use : insertions)
      readers.push_back(insertCopy(rewriter, *use));
    for (OpOperand *input : readers)
      edited.insert(input->getOwner());
    foldIntoReaders(rewriter, producer, readers, editable, report);
  }
  if (!edited.empty())
    return true;
  for (auto [producer, blocker] : missed)
    report.addMissedRemark(producer, [&](Remark &remark) {
      remark.message =
          ("its result is materialized, since '" +
           blocker.op->getName().getStringRef() + "' " + blocker.cause)
              .str();
      remark.addNote(blocker.op->getLoc(), "the reader");
    });
  return false;
}

LogicalResult hone::foldDataMovement(Rewriter &rewriter, const Targets &targets,
                                     Report &report) {
  SmallVector<Operation *> scopes = targets.getScopes();
  DenseSet<Operation *> editable;
  targets.walk([&](Operation *op) {
    if (op->getNumRegions() && op->getNumResults())
      editable.insert(op);
  });
  // A fold into a producer gives that one another map to try.
  constexpr unsigned kMaxRounds = 8;
  for (Operation *scope : scopes)
    for (unsigned round = 0;
         round < kMaxRounds && foldScope(rewriter, scope, editable, report);)
      ++round;
  return success();
}
