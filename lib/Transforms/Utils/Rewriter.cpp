//===- Rewriter.cpp - A rewriter that handles can follow ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/Rewriter.h"

using namespace mlir;
using namespace mlir::hone;

void HandleTrackingListener::notifyOperationReplaced(Operation *op,
                                                     Operation *replacement) {
  for (auto [from, to] : llvm::zip(op->getResults(), replacement->getResults()))
    notifyValueRemapped(from, to);
  if (op->getName() == replacement->getName())
    notifyOpRemapped(op, replacement);
}

void HandleTrackingListener::notifyOperationReplaced(Operation *op,
                                                     ValueRange replacement) {
  for (auto [from, to] : llvm::zip(op->getResults(), replacement))
    notifyValueRemapped(from, to);
}

void HandleTrackingListener::notifyOperationErased(Operation *op) {
  for (Value result : op->getResults())
    notifyValueRemapped(result, nullptr);
  notifyOpRemapped(op, nullptr);
}

void HandleTrackingListener::notifyBlockErased(Block *block) {
  for (Value argument : block->getArguments())
    notifyValueRemapped(argument, nullptr);
}
