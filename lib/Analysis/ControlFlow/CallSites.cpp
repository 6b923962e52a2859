//===- CallSites.cpp - The calls of each function -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/ControlFlow/ModuleCache.h"
#include "hone/Analysis/Targets.h"

using namespace mlir;
using namespace mlir::hone;

void CallSites::Table::update(Operation *root,
                              SymbolTableCollection &symbolTables) {
  auto addUses = [&](Operation *op) {
    auto call = dyn_cast<CallOpInterface>(op);
    op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr name) {
      auto function =
          symbolTables.lookupNearestSymbolFrom<FunctionOpInterface>(op, name);
      if (function && call &&
          call.getCallableForCallee() == CallInterfaceCallable(name))
        calls[callees[op] = function].push_back(op);
      else if (function)
        addressTaken.insert(function);
      return WalkResult::skip();
    });
  };
  for (Operation *call : std::exchange(erased, {}))
    if (Operation *callee = callees.lookup(call); callees.erase(call))
      llvm::erase(calls[callee], call);
  for (Operation *call : inserted.takeVector())
    if (!callees.contains(call))
      addUses(call);
  if (std::exchange(isCollected, true))
    return;
  while (root->getParentOp())
    root = root->getParentOp();
  walkPayload(root, addUses);
}

CallSites::Table &CallSites::getTable(Operation *op) {
  if (ModuleCache *cache = ModuleCache::getActive()) {
    cache->calls.update(op, cache->symbolTables);
    return cache->calls;
  }
  if (SymbolTableCollection symbolTables; !own.isCollected)
    own.update(op, symbolTables);
  return own;
}

ArrayRef<Operation *> CallSites::getAddressTakenFunctions(Operation *op) {
  return getTable(op).addressTaken.getArrayRef();
}

std::optional<ArrayRef<Operation *>> CallSites::getCalls(Operation *function) {
  ArrayRef<Operation *> direct = getDirectCalls(function);
  return getTable(function).addressTaken.contains(function)
             ? std::nullopt
             : std::optional(direct);
}

ArrayRef<Operation *> CallSites::getDirectCalls(Operation *function) {
  return getTable(function).calls[function];
}

SmallVector<func::ReturnOp, 1> hone::getReturns(func::FuncOp function) {
  SmallVector<func::ReturnOp, 1> returns;
  for (Block &block : function)
    if (auto op = dyn_cast<func::ReturnOp>(block.getTerminator()))
      returns.push_back(op);
  return returns;
}
