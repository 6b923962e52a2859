//===- StackUsage.cpp - Stack bytes along call chains ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Allocations/StackUsage.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "Interfaces/Corrections.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "Transforms/Allocations/Speculation.h"

using namespace mlir;
using namespace mlir::hone;

/// Larger allocations count as this, so that no sum overflows.
static constexpr int64_t kMaxCountedBytes = int64_t(1) << 40;

StackUsage::StackUsage(ArrayRef<Operation *> targetFunctions) {
  CallSites callSites;
  TransitiveEffects effects;
  SetVector<Operation *> functions(llvm::from_range, targetFunctions);
  llvm::MapVector<Operation *, SmallVector<Operation *, 2>> callees;
  auto scanFunction = [&](Operation *function) {
    Frame &frame = frames[function];
    SmallVector<Operation *, 2> &found = callees[function];
    walkScope(function, [&](Operation *op) {
      if (isa<memref::AllocaOp>(op))
        frame.ownBytes += llvm::alignTo(
            std::min(getStaticBytes(op).value_or(0), kMaxCountedBytes),
            getAlignment(op));
      auto call = dyn_cast<CallOpInterface>(op);
      if (!call || isRunnerUtilityCall(call))
        return;
      // An external function may call back whatever has its address taken.
      if (FunctionOpInterface callee = effects.resolveCallee(call);
          callee && !callee.isExternal())
        found.push_back(callee);
      else
        llvm::append_range(found, callSites.getAddressTakenFunctions(op));
    });
    return ArrayRef(found);
  };
  for (size_t next = 0; next < functions.size(); ++next)
    functions.insert_range(scanFunction(functions[next]));
  SetVector<Operation *> callers(llvm::from_range, targetFunctions);
  for (size_t next = 0; next < callers.size(); ++next) {
    if (!frames.contains(callers[next]))
      (void)scanFunction(callers[next]);
    for (Operation *call : callSites.getDirectCalls(callers[next]))
      callers.insert(getScope(call));
  }
  for (auto [caller, entry] : llvm::enumerate(callees))
    for (Operation *callee : entry.second)
      if (auto *found = frames.find(callee); found != frames.end())
        graph.addCall(caller, found - frames.begin());

  graph.forEachSCCBottomUp(
      frames.size(), [&](ArrayRef<unsigned> component, bool isRecursive) {
        llvm::append_range(bottomUpOrder, component);
        for (unsigned index : component)
          frames.begin()[index].second.isInRecursion = isRecursive;
      });
  for (unsigned index : llvm::reverse(bottomUpOrder)) {
    Frame caller = frames.begin()[index].second;
    for (unsigned callee : graph.getCallees(index)) {
      Frame &frame = frames.begin()[callee].second;
      frame.isInRecursion |= caller.isInRecursion;
      frame.callerBytes =
          std::max(frame.callerBytes, caller.callerBytes + caller.ownBytes);
    }
  }
}

void StackUsage::forEachFunctionBottomUp(VisitFn visit) {
  // Of each function with its deepest chain of callees.
  SmallVector<int64_t> chainBytes(frames.size());
  for (unsigned index : bottomUpOrder) {
    auto [function, frame] = frames.begin()[index];
    int64_t bytes = 0;
    for (unsigned callee : graph.getCallees(index))
      bytes = std::max(bytes, chainBytes[callee]);
    bytes += frame.ownBytes;
    chainBytes[index] =
        bytes + visit(function, frame.isInRecursion, frame.callerBytes + bytes);
  }
}
