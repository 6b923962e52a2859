//===- RepeatedResults.cpp - A tensor that is returned twice --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PrepareTensors/RepeatedResults.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
/// An operand of a return that repeats a result of a `linalg.generic`.
struct RepeatedResult {
  OpOperand *operand;
  /// The op between the two, if any.
  Operation *reshape;
  unsigned resultIndex;
};
} // namespace

static void setReturnedValue(Rewriter &rewriter, RepeatedResult repeat,
                             Value tensor) {
  Operation *returnOp = repeat.operand->getOwner();
  if (repeat.reshape) {
    rewriter.setInsertionPoint(returnOp);
    Operation *copy = rewriter.clone(*repeat.reshape);
    copy->setOperand(0, tensor);
    tensor = copy->getResult(0);
  }
  rewriter.modifyOpInPlace(returnOp, [&] { repeat.operand->set(tensor); });
}

/// Gives `generic` another result for each of `repeats`. Returns the new op.
static linalg::GenericOp appendResultsFor(Rewriter &rewriter,
                                          linalg::GenericOp generic,
                                          ArrayRef<RepeatedResult> repeats) {
  SmallVector<Value> inits(generic.getOutputs());
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  for (RepeatedResult repeat : repeats) {
    inits.push_back(generic.getOutputs()[repeat.resultIndex]);
    maps.push_back(maps[generic.getNumDpsInputs() + repeat.resultIndex]);
  }
  rewriter.setInsertionPoint(generic);
  auto newOp = linalg::GenericOp::create(
      rewriter, generic.getLoc(), ValueRange(inits).getTypes(),
      generic.getInputs(), inits, maps, generic.getIteratorTypesArray());
  newOp->setDiscardableAttrs(generic->getDiscardableAttrDictionary());
  newOp.getRegion().takeBody(generic.getRegion());
  Operation *yield = newOp.getBody()->getTerminator();
  for (auto [repeat, result] :
       llvm::zip_equal(repeats, newOp.getResults().take_back(repeats.size()))) {
    newOp.getBody()->addArgument(getElementTypeOrSelf(result),
                                 generic.getLoc());
    yield->insertOperands(yield->getNumOperands(),
                          yield->getOperand(repeat.resultIndex));
    setReturnedValue(rewriter, repeat, result);
  }
  rewriter.remapHandles(generic, newOp);
  rewriter.replaceOp(generic, newOp.getResults().drop_back(repeats.size()));
  return newOp;
}

void hone::duplicateRepeatedResults(Rewriter &rewriter, func::ReturnOp op,
                                    Report &report) {
  DenseSet<Value> returned;
  llvm::MapVector<linalg::GenericOp, SmallVector<RepeatedResult, 1>> repeatsOf;
  for (OpOperand &operand : op->getOpOperands()) {
    Operation *reshape = operand.get().getDefiningOp();
    if (!isa_and_nonnull<tensor::ExpandShapeOp, tensor::CollapseShapeOp>(
            reshape))
      reshape = nullptr;
    Value tensor = reshape ? reshape->getOperand(0) : operand.get();
    auto generic = tensor.getDefiningOp<linalg::GenericOp>();
    if (!generic || returned.insert(tensor).second)
      continue;
    OpOperand *init = generic.getTiedOpOperand(cast<OpResult>(tensor));
    if (init->get().getDefiningOp<tensor::EmptyOp>() && !isReadByPayload(*init))
      repeatsOf[generic].push_back(
          {&operand, reshape, cast<OpResult>(tensor).getResultNumber()});
  }
  // Many of MLIR's queries on a linalg op take time linear in its operands, so
  // clones of the op write any further results.
  constexpr size_t kMaxAddedResults = 15;
  for (auto &[generic, allRepeats] : repeatsOf) {
    ArrayRef<RepeatedResult> repeats = allRepeats;
    bool mayClone =
        generic->getNumResults() == 1 && isMemoryEffectFree(generic);
    for (; mayClone && repeats.size() > kMaxAddedResults;
         repeats = repeats.drop_back(kMaxAddedResults + 1)) {
      rewriter.setInsertionPointAfter(generic);
      auto clone = cast<linalg::GenericOp>(rewriter.clone(*generic));
      setReturnedValue(rewriter,
                       repeats.take_back(kMaxAddedResults + 1).front(),
                       clone.getResult(0));
      appendResultsFor(rewriter, clone, repeats.take_back(kMaxAddedResults));
    }
    if (!repeats.empty())
      report.addPassedRemark(
          appendResultsFor(rewriter, generic,
                           repeats.take_front(kMaxAddedResults)),
          "writes a result twice, since it is returned twice");
  }
}
