//===- OpRebuildUtils.cpp - More or fewer operands and results ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/OpRebuildUtils.h"

using namespace mlir;
using namespace mlir::hone;

Operation *hone::rebuildOp(Rewriter &rewriter, Operation *op,
                           TypeRange resultTypes, ValueRange operands) {
  Operation *rebuilt = rewriter.insert(
      Operation::create(op->getLoc(), op->getName(), resultTypes, operands,
                        op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
                        op->getSuccessors(), op->getNumRegions()));
  for (auto [from, to] : llvm::zip(op->getRegions(), rebuilt->getRegions()))
    to.takeBody(from);
  rewriter.remapHandles(op, rebuilt);
  return rebuilt;
}

/// Lets `update` change the sizes of the groups of operands, if `op` has any.
static void
updateOperandSegmentSizes(Operation *op,
                          function_ref<void(MutableArrayRef<int32_t>)> update) {
  if (!op->hasTrait<OpTrait::AttrSizedOperandSegments>())
    return;
  StringRef name =
      OpTrait::AttrSizedOperandSegments<void>::getOperandSegmentSizeAttr();
  SmallVector<int32_t> sizes(
      op->getAttrOfType<DenseI32ArrayAttr>(name).asArrayRef());
  update(sizes);
  op->setAttr(name, DenseI32ArrayAttr::get(op->getContext(), sizes));
}

void hone::appendOperand(Rewriter &rewriter, Operation *op, Value value) {
  rewriter.modifyOpInPlace(op, [&] {
    op->insertOperands(op->getNumOperands(), value);
    updateOperandSegmentSizes(
        op, [](MutableArrayRef<int32_t> sizes) { ++sizes.back(); });
  });
}

void hone::eraseOperands(Rewriter &rewriter, Operation *op,
                         const BitVector &erased) {
  rewriter.modifyOpInPlace(op, [&] {
    op->eraseOperands(erased);
    updateOperandSegmentSizes(op, [&](MutableArrayRef<int32_t> sizes) {
      unsigned operand = 0;
      for (int32_t &size : sizes)
        for (unsigned end = operand + size; operand < end; ++operand)
          size -= erased[operand];
    });
  });
}

Value hone::appendArgument(Rewriter &rewriter, FunctionOpInterface function,
                           Type type, DictionaryAttr attributes,
                           ArrayRef<Operation *> calls,
                           function_ref<Value(Operation *)> createOperand) {
  rewriter.modifyOpInPlace(function, [&] {
    (void)function.insertArgument(function.getNumArguments(), type, attributes,
                                  function.getLoc());
  });
  for (Operation *op : calls) {
    rewriter.setInsertionPoint(op);
    appendOperand(rewriter, op, createOperand(op));
    auto call = cast<CallOpInterface>(op);
    if (ArrayAttr attrs = call.getArgAttrsAttr()) {
      SmallVector<Attribute> extended(attrs.getValue());
      extended.push_back(rewriter.getDictionaryAttr({}));
      call.setArgAttrsAttr(rewriter.getArrayAttr(extended));
    }
  }
  return function.getArguments().back();
}

ResultRange hone::appendResults(Rewriter &rewriter, Operation *op,
                                TypeRange types) {
  SmallVector<Type> allTypes(op->getResultTypes());
  llvm::append_range(allTypes, types);
  rewriter.setInsertionPoint(op);
  Operation *newOp = rebuildOp(rewriter, op, allTypes, op->getOperands());
  rewriter.replaceOp(op, newOp->getResults().drop_back(types.size()));
  return newOp->getResults().take_back(types.size());
}

Operation *hone::eraseResults(Rewriter &rewriter, Operation *op,
                              const BitVector &erased) {
  SmallVector<Value> kept;
  for (OpResult result : op->getResults())
    if (!erased[result.getResultNumber()])
      kept.push_back(result);
  rewriter.setInsertionPoint(op);
  Operation *newOp =
      rebuildOp(rewriter, op, ValueRange(kept).getTypes(), op->getOperands());
  for (auto [from, to] : llvm::zip(kept, newOp->getResults()))
    rewriter.replaceValue(from, to);
  rewriter.eraseOp(op);
  return newOp;
}

void hone::eraseUnusedProducers(Rewriter &rewriter, ArrayRef<Value> values) {
  SetVector<Operation *> worklist;
  auto add = [&](Value value) {
    if (Operation *op = value.getDefiningOp(); op && !op->getNumRegions())
      worklist.insert(op);
  };
  llvm::for_each(values, add);
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    if (!op->use_empty() || !isMemoryEffectFree(op))
      continue;
    llvm::for_each(op->getOperands(), add);
    rewriter.eraseOp(op);
  }
}
