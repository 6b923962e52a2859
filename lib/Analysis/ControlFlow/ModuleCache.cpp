//===- ModuleCache.cpp - Facts that outlive one rewrite -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/ModuleCache.h"
#include "hone/Analysis/Targets.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

void ModuleCache::insertSymbol(Operation *module, Operation *symbol,
                               Block::iterator position) {
  SymbolTable &table = symbolTables.getSymbolTable(module);
  StringAttr stem = SymbolTable::getSymbolName(symbol);
  while (table.lookup(SymbolTable::getSymbolName(symbol)))
    SymbolTable::setSymbolName(
        symbol,
        (stem.getValue() + "_" + Twine(nameCounters[{module, stem}]++)).str());
  table.insert(symbol, position);
}

void ModuleCache::notifyInserted(Operation *op) {
  if (isa<CallOpInterface, memref::AllocaOp>(op))
    lastStack = {};
  if (calls.isCollected && isa<CallOpInterface>(op))
    calls.inserted.insert(op);
}

void ModuleCache::notifyErased(Operation *op) {
  if (isa<CallOpInterface, memref::AllocaOp>(op))
    lastStack = {};
  if (!isa<CallOpInterface>(op))
    stale |= isa<SymbolOpInterface>(op) ||
             (isa<SymbolUserOpInterface>(op) && !isa<memref::GetGlobalOp>(op));
  else if (calls.isCollected && !calls.inserted.remove(op))
    calls.erased.push_back(op);
}

void ModuleCache::verify(Operation *root) {
  bool isValid = true;
  SymbolTableCollection freshTables;
  CallSites::Table freshCalls;
  if (calls.isCollected) {
    calls.update(root, symbolTables);
    freshCalls.update(root, freshTables);
  }
  walkPayload(root, [&](Operation *op) {
    auto symbol = dyn_cast<SymbolOpInterface>(op);
    Operation *module = op->getParentOp();
    if (!symbol || !symbol.getNameAttr() || !module ||
        !module->hasTrait<OpTrait::SymbolTable>())
      return;
    isValid &=
        symbolTables.lookupSymbolIn(module, symbol.getNameAttr()) == op &&
        std::ranges::is_permutation(calls.calls.lookup(op),
                                    freshCalls.calls.lookup(op)) &&
        calls.addressTaken.contains(op) == freshCalls.addressTaken.contains(op);
  });
  if (!isValid)
    llvm::report_fatal_error("the module cache differs from the module");
}
