//===- TransitiveEffects.cpp - Effects of regions and callees -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/TransitiveEffects.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Interfaces/Corrections.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::hone;

FunctionOpInterface TransitiveEffects::resolveCallee(CallOpInterface call) {
  if (!isa<SymbolRefAttr>(call.getCallableForCallee()))
    return nullptr;
  return dyn_cast_or_null<FunctionOpInterface>(
      call.resolveCallableInTable(&getSymbolTables()));
}

bool TransitiveEffects::mayExecute(Operation *root, Cache &cache,
                                   Predicate predicate) {
  // Each function, with the index of the one whose call was found first.
  llvm::SmallMapVector<Operation *, unsigned, 4> reached;
  reached.insert({root, 0});
  for (unsigned next = 0; next < reached.size(); ++next) {
    Operation *body = reached.begin()[next].first;
    WalkResult result = body->walk([&](Operation *op) {
      if (next && op == body)
        return WalkResult::advance();
      auto call = dyn_cast<CallOpInterface>(op);
      FunctionOpInterface callee = call ? resolveCallee(call) : nullptr;
      bool hasBody = callee && !callee.isExternal();
      if (predicate(op, hasBody) || (hasBody && cache.lookup(callee)))
        return WalkResult::interrupt();
      if (hasBody && !cache.contains(callee))
        reached.insert({callee, next});
      return WalkResult::advance();
    });
    if (!result.wasInterrupted())
      continue;
    for (unsigned index = next; index; index = reached.begin()[index].second)
      cache[reached.begin()[index].first] = true;
    return true;
  }
  for (Operation *function : llvm::drop_begin(llvm::make_first_range(reached)))
    cache[function] = false;
  return false;
}

static bool isKnownCall(Operation *op, bool hasCalleeBody) {
  auto call = dyn_cast<CallOpInterface>(op);
  return hasCalleeBody || (call && isRunnerUtilityCall(call));
}

bool TransitiveEffects::mayNotReturn(Operation *root) {
  return mayExecute(root, nonReturning, [](Operation *op, bool hasCalleeBody) {
    return !isKnownCall(op, hasCalleeBody) && hone::mayNotReturn(op);
  });
}

bool TransitiveEffects::mayAccessUnknownMemory(Operation *root) {
  return mayExecute(root, accessingUnknownMemory,
                    [](Operation *op, bool hasCalleeBody) {
                      return !isKnownCall(op, hasCalleeBody) &&
                             hone::mayAccessUnknownMemory(op);
                    });
}

bool TransitiveEffects::mayAccessNonArgumentMemory(Operation *root) {
  return mayAccessUnknownMemory(root) ||
         mayExecute(root, accessingGlobals, [](Operation *op, bool) {
           // Only an op that names a global gives a buffer from no operand.
           return !op->getNumOperands() && isMemoryEffectFree(op) &&
                  llvm::any_of(op->getResultTypes(),
                               llvm::IsaPred<BaseMemRefType>);
         });
}

bool TransitiveEffects::mayRunConvergentOp(Operation *root) {
  return mayExecute(root, convergent, [&](Operation *op, bool hasCalleeBody) {
    if (isConvergent(op))
      return true;
    auto call = dyn_cast<CallOpInterface>(op);
    if (!call)
      return false;
    FunctionOpInterface callee = resolveCallee(call);
    return (callee && isMarkedConvergent(callee)) ||
           (!hasCalleeBody && isInDeviceCode(op));
  });
}

bool TransitiveEffects::mayAllocateOnHeap(Operation *root) {
  return mayExecute(root, allocating, [](Operation *op, bool) {
    return llvm::any_of(op->getResults(), isHeapAllocation);
  });
}

bool TransitiveEffects::mayRunThreadDependentOp(Operation *root) {
  return mayExecute(root, threadDependent,
                    [](Operation *op, bool) { return isThreadDependent(op); });
}
