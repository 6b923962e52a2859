//===- SignatureEdits.cpp - Edits of functions and calls ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/SignatureEdits.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Transforms/Utils/OpRebuildUtils.h"

using namespace mlir;
using namespace mlir::hone;

/// The attributes of a call's operands or results, without those in `erased`.
static ArrayAttr eraseEntries(ArrayAttr attributes, const BitVector &erased) {
  SmallVector<Attribute> kept;
  for (auto [index, attribute] : llvm::enumerate(attributes))
    if (index < erased.size() && !erased[index])
      kept.push_back(attribute);
  return ArrayAttr::get(attributes.getContext(), kept);
}

void hone::eraseFunctionArguments(Rewriter &rewriter, func::FuncOp function,
                                  ArrayRef<Operation *> calls,
                                  const BitVector &erased) {
  if (erased.none())
    return;
  for (Operation *op : calls) {
    eraseOperands(rewriter, op, erased);
    if (auto call = cast<func::CallOp>(op); call.getArgAttrsAttr())
      call.setArgAttrsAttr(eraseEntries(call.getArgAttrsAttr(), erased));
  }
  for (unsigned index : erased.set_bits())
    rewriter.remapHandles(function.getArgument(index), nullptr);
  rewriter.modifyOpInPlace(function,
                           [&] { (void)function.eraseArguments(erased); });
}

void hone::eraseFunctionResults(Rewriter &rewriter, func::FuncOp function,
                                MutableArrayRef<Operation *> calls,
                                const BitVector &erased) {
  if (erased.none())
    return;
  for (func::ReturnOp op : getReturns(function))
    eraseOperands(rewriter, op, erased);
  for (Operation *&op : calls) {
    op = eraseResults(rewriter, op, erased);
    if (auto call = cast<func::CallOp>(op); call.getResAttrsAttr())
      call.setResAttrsAttr(eraseEntries(call.getResAttrsAttr(), erased));
  }
  rewriter.modifyOpInPlace(function,
                           [&] { (void)function.eraseResults(erased); });
}
