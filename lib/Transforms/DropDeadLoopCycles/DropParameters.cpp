//===- DropParameters.cpp - Values that calls carry -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/DropDeadLoopCycles/DropParameters.h"
#include "Transforms/Utils/SignatureEdits.h"

using namespace mlir;
using namespace mlir::hone;

bool hone::forwardReturnedArguments(Rewriter &rewriter,
                                    const PrivateSignatures &signatures) {
  bool changed = false;
  for (const PrivateSignatures::Function &entry : signatures.getFunctions()) {
    func::FuncOp function = entry.op;
    for (unsigned result : llvm::seq(function.getNumResults())) {
      ArrayRef<OpOperand *> returned =
          signatures[entry.begin + function.getNumArguments() + result].sources;
      auto argument = returned.empty()
                          ? nullptr
                          : dyn_cast<BlockArgument>(returned.front()->get());
      if (!argument || argument.getOwner() != &function.front() ||
          llvm::any_of(returned, [&](OpOperand *operand) {
            return operand->get() != argument;
          }))
        continue;
      for (Operation *call : entry.calls) {
        Value operand = call->getOperand(argument.getArgNumber());
        // In a graph region or an unreachable block, a call may take its own
        // result.
        if (operand == call->getResult(result))
          continue;
        changed |= !call->getResult(result).use_empty();
        rewriter.replaceValue(call->getResult(result), operand);
      }
    }
  }
  return changed;
}

void hone::eraseDeadParameters(Rewriter &rewriter,
                               const PrivateSignatures &signatures,
                               const CarriedValueLiveness &liveness,
                               Report &report) {
  // The remaining uses of a dead value feed other dead values.
  for (unsigned index : llvm::seq(signatures.size()))
    if (!liveness.isLiveInSignature(index))
      for (Value value : signatures[index].values)
        value.dropAllUses();
  for (auto [function, calls, begin] : signatures.getFunctions()) {
    auto findDead = [&](unsigned first, unsigned count, StringRef kind) {
      BitVector dead(count);
      for (unsigned index : llvm::seq(count))
        if ((dead[index] = !liveness.isLiveInSignature(first + index)))
          report.addPassedRemark(function, "dropped " + kind + " #" +
                                               Twine(index) +
                                               ", which nothing needs");
      return dead;
    };
    unsigned numArguments = function.getNumArguments();
    eraseFunctionArguments(rewriter, function, calls,
                           findDead(begin, numArguments, "argument"));
    eraseFunctionResults(
        rewriter, function, calls,
        findDead(begin + numArguments, function.getNumResults(), "result"));
  }
}
