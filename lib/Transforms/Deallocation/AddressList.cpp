//===- AddressList.cpp - Searches addresses at run time -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Deallocation/AddressList.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

AddressList::AddressList(OpBuilder &builder, Location loc,
                         ArrayRef<Value> addresses, ArrayRef<Value> values,
                         bool needsLoop)
    : builder(builder), loc(loc), addresses(addresses), values(values) {
  if (needsLoop && !addresses.empty()) {
    addressTable = createTable(addresses);
    valueTable = values.empty() ? nullptr : createTable(values);
  }
}

Value AddressList::createTable(ArrayRef<Value> entries) {
  // There it is allocated once, and shared with no other thread.
  Region *region = builder.getInsertionBlock()->getParent();
  while (isSequential(region->getParentOp()))
    region = region->getParentRegion();
  OpBuilder atTop =
      OpBuilder::atBlockBegin(&region->front(), builder.getListener());
  Value table =
      BufferBuilder(atTop, loc, /*alignment=*/0)
          .allocate(MemRefType::get(entries.size(), entries[0].getType()), {},
                    BufferBuilder::Stack);
  for (auto [index, entry] : llvm::enumerate(entries))
    memref::StoreOp::create(
        builder, loc, entry, table,
        arith::ConstantIndexOp::create(builder, loc, index).getResult());
  return table;
}

OpFoldResult AddressList::search(Value address, size_t count, OpFoldResult init,
                                 UpdateFn update) {
  auto isEqual = [&](Value entry) {
    return builder.createOrFold<arith::CmpIOp>(loc, arith::CmpIPredicate::eq,
                                               entry, address);
  };
  if (!addressTable || count == 0) {
    for (size_t index : llvm::seq(count))
      init = update(init, isEqual(addresses[index]),
                    values.empty() ? nullptr : values[index]);
    return init;
  }
  FlagBuilder logic(builder, loc);
  Value lower = arith::ConstantIndexOp::create(builder, loc, 0);
  Value upper = arith::ConstantIndexOp::create(builder, loc, count);
  Value step = arith::ConstantIndexOp::create(builder, loc, 1);
  auto buildBody = [&](OpBuilder &, Location, Value index, ValueRange soFar) {
    auto load = [&](Value table) -> Value {
      return table ? memref::LoadOp::create(builder, loc, table, index)
                   : Value();
    };
    Value matches = isEqual(load(addressTable));
    OpFoldResult next = update(soFar[0], matches, load(valueTable));
    scf::YieldOp::create(builder, loc, logic.materialize(next));
  };
  return scf::ForOp::create(builder, loc, lower, upper, step,
                            logic.materialize(init), buildBody)
      .getResult(0);
}

OpFoldResult AddressList::contains(Value address, size_t count) {
  FlagBuilder logic(builder, loc);
  return search(address, count, logic.getConstant(false),
                [&](OpFoldResult found, Value matches, Value flag) {
                  return logic.createOr(
                      found, flag ? logic.createAnd(matches, flag) : matches);
                });
}

Value AddressList::lookup(Value address, Value fallback) {
  return cast<Value>(
      search(address, addresses.size(), fallback,
             [&](OpFoldResult found, Value matches, Value value) {
               return arith::SelectOp::create(builder, loc, matches, value,
                                              cast<Value>(found))
                   .getResult();
             }));
}

AddressList hone::createDeallocsByAddress(
    OpBuilder &builder, Location loc, ValueRange buffers,
    ArrayRef<Value> addresses, ArrayRef<Value> conditions,
    ArrayRef<Value> retainedAddresses, SmallVectorImpl<Operation *> &deallocs) {
  bool needsLoop =
      !buffers.empty() && buffers.size() + retainedAddresses.size() >
                              AddressList::kMaxUnrolledComparisons;
  AddressList entries(builder, loc, addresses, conditions, needsLoop);
  AddressList retained(builder, loc, retainedAddresses, {}, needsLoop);
  FlagBuilder logic(builder, loc);
  for (auto [index, buffer] : llvm::enumerate(buffers)) {
    OpFoldResult isRetained =
        retained.contains(addresses[index], retainedAddresses.size());
    OpFoldResult isKept =
        logic.createOr(isRetained, entries.contains(addresses[index], index));
    if (Operation *dealloc =
            createDealloc(builder, loc, buffer,
                          logic.createAnd(getAsOpFoldResult(conditions[index]),
                                          logic.createNot(isKept))))
      deallocs.push_back(dealloc);
  }
  return entries;
}
