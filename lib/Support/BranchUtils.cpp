//===- BranchUtils.cpp - All operands of a branch at once -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/BranchUtils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/RegionGraphTraits.h"

using namespace mlir;
using namespace mlir::hone;

BlockSet hone::getReachableBlocks(Region &region) {
  BlockSet reachable;
  for (Block *block : llvm::depth_first_ext(&region.front(), reachable))
    (void)block;
  return reachable;
}

template <typename SwitchTy>
static SmallVector<OperandRange, 2> getSwitchOperands(SwitchTy op) {
  SmallVector<OperandRange, 2> forwarded = {op.getDefaultOperands()};
  OperandRange rest = op->getOperands().drop_front(1 + forwarded[0].size());
  for (int32_t size : op.getCaseOperandSegments()) {
    forwarded.push_back(rest.take_front(size));
    rest = rest.drop_front(size);
  }
  return forwarded;
}

SmallVector<OperandRange, 2>
hone::getForwardedOperands(BranchOpInterface branch) {
  if (auto op = dyn_cast<cf::SwitchOp>(*branch))
    return getSwitchOperands(op);
  if (auto op = dyn_cast<LLVM::SwitchOp>(*branch))
    return getSwitchOperands(op);
  SmallVector<OperandRange, 2> forwarded;
  for (auto [index, successor] : llvm::enumerate(branch->getSuccessors()))
    forwarded.push_back(
        successor->args_empty()
            ? branch->getOperands().take_front(0)
            : branch.getSuccessorOperands(index).getForwardedOperands());
  return forwarded;
}

template <typename SwitchTy>
static void setSwitchOperands(SwitchTy op,
                              ArrayRef<SmallVector<Value, 4>> forwarded) {
  SmallVector<Value> operands = {op->getOperand(0)};
  SmallVector<int32_t> sizes;
  for (ArrayRef<Value> values : forwarded) {
    llvm::append_range(operands, values);
    sizes.push_back(values.size());
  }
  op->setOperands(operands);
  op.getProperties().setOperandSegmentSizes(
      {1, sizes[0], int32_t(operands.size()) - 1 - sizes[0]});
  op.setCaseOperandSegments(ArrayRef(sizes).drop_front());
}

void hone::updateForwardedOperands(
    RewriterBase &rewriter, BranchOpInterface branch,
    function_ref<void(Block *, SmallVectorImpl<Value> &)> update) {
  SmallVector<SmallVector<Value, 4>, 2> forwarded;
  SmallVector<unsigned, 2> changed;
  for (auto [index, operands] : llvm::enumerate(getForwardedOperands(branch))) {
    update(branch->getSuccessor(index), forwarded.emplace_back(operands));
    if (!llvm::equal(operands, forwarded.back()))
      changed.push_back(index);
  }
  if (changed.empty())
    return;
  rewriter.modifyOpInPlace(branch, [&] {
    if (auto op = dyn_cast<cf::SwitchOp>(*branch))
      return setSwitchOperands(op, forwarded);
    if (auto op = dyn_cast<LLVM::SwitchOp>(*branch))
      return setSwitchOperands(op, forwarded);
    for (unsigned index : changed)
      branch.getSuccessorOperands(index).getMutableForwardedOperands().assign(
          forwarded[index]);
  });
}
