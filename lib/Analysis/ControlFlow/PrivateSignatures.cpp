//===- PrivateSignatures.cpp - Values that calls carry --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/PrivateSignatures.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Support/GraphAlgorithms.h"
#include "hone/Analysis/Signatures.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::hone;

PrivateSignatures::PrivateSignatures(const Targets &targets) {
  CallSites callSites;
  llvm::MapVector<Operation *, ArrayRef<Operation *>> callsOf;
  auto isEditable = [&](Operation *call) {
    return isa<func::CallOp>(call) && targets.contains(call);
  };
  for (Operation *root : targets.getRoots()) {
    if (!root->hasTrait<OpTrait::SymbolTable>())
      continue;
    for (auto function : root->getRegion(0).getOps<func::FuncOp>()) {
      if (function.isExternal() || isExternallyCallable(function) ||
          function->hasAttr(kResultArgumentsAttrName))
        continue;
      std::optional<ArrayRef<Operation *>> calls = callSites.getCalls(function);
      if (calls && !calls->empty() && llvm::all_of(*calls, isEditable) &&
          llvm::all_of(function.getBody(), [](Block &block) {
            return isa<func::ReturnOp>(block.back()) ||
                   !block.back().hasTrait<OpTrait::ReturnLike>();
          }))
        callsOf[function] = *calls;
    }
  }
  FunctionGraph graph;
  for (auto [callee, entry] : llvm::enumerate(callsOf))
    for (Operation *call : entry.second)
      if (auto *caller = callsOf.find(getScope(call)); caller != callsOf.end())
        graph.addCall(caller - callsOf.begin(), callee);
  graph.forEachSCCBottomUp(callsOf.size(), [&](ArrayRef<unsigned> component,
                                               bool) {
    for (unsigned index : component) {
      auto [op, calls] = callsOf.begin()[index];
      functions.push_back({cast<func::FuncOp>(op), llvm::to_vector(calls), 0});
    }
  });

  for (auto &[function, calls, begin] : functions) {
    begin = carried.size();
    for (BlockArgument argument : function.getArguments()) {
      CarriedValue &entry = carried.emplace_back();
      entry.values.push_back(argument);
      for (Operation *call : calls)
        entry.sources.push_back(&call->getOpOperand(argument.getArgNumber()));
    }
    SmallVector<func::ReturnOp, 1> returns = getReturns(function);
    for (unsigned result : llvm::seq(function.getNumResults())) {
      CarriedValue &entry = carried.emplace_back();
      for (Operation *call : calls)
        entry.values.push_back(call->getResult(result));
      for (func::ReturnOp op : returns)
        entry.sources.push_back(&op->getOpOperand(result));
    }
  }
  for (auto [index, entry] : llvm::enumerate(carried))
    for (Value value : entry.values)
      indexOf[value] = index;
}

std::optional<unsigned> PrivateSignatures::find(Value value) const {
  auto found = indexOf.find(value);
  return found == indexOf.end() ? std::nullopt : std::optional(found->second);
}
