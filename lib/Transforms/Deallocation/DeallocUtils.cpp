//===- DeallocUtils.cpp - IR for deallocs, copies and flags ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Deallocation/DeallocUtils.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

bool hone::isConstant(OpFoldResult flag, bool value) {
  auto attribute = dyn_cast<Attribute>(flag);
  return attribute && cast<BoolAttr>(attribute).getValue() == value;
}

Value FlagBuilder::materialize(OpFoldResult flag) {
  if (auto value = dyn_cast<Value>(flag))
    return value;
  return arith::ConstantOp::create(builder, loc,
                                   cast<BoolAttr>(cast<Attribute>(flag)));
}

OpFoldResult FlagBuilder::createAnd(OpFoldResult lhs, OpFoldResult rhs) {
  if (isConstant(lhs, false) || isConstant(rhs, true) || lhs == rhs)
    return lhs;
  if (isConstant(rhs, false) || isConstant(lhs, true))
    return rhs;
  return arith::AndIOp::create(builder, loc, cast<Value>(lhs), cast<Value>(rhs))
      .getResult();
}

OpFoldResult FlagBuilder::createOr(OpFoldResult lhs, OpFoldResult rhs) {
  if (isConstant(lhs, true) || isConstant(rhs, false) || lhs == rhs)
    return lhs;
  if (isConstant(rhs, true) || isConstant(lhs, false))
    return rhs;
  return arith::OrIOp::create(builder, loc, cast<Value>(lhs), cast<Value>(rhs))
      .getResult();
}

OpFoldResult FlagBuilder::createNot(OpFoldResult flag) {
  if (isa<Attribute>(flag))
    return getConstant(isConstant(flag, false));
  return arith::XOrIOp::create(builder, loc, cast<Value>(flag),
                               materialize(getConstant(true)))
      .getResult();
}

OpFoldResult FlagBuilder::createSelect(Value condition, OpFoldResult ifTrue,
                                       OpFoldResult ifFalse) {
  if (ifTrue == ifFalse)
    return ifTrue;
  if (isConstant(ifTrue, true))
    return createOr(condition, ifFalse);
  if (isConstant(ifFalse, false))
    return createAnd(condition, ifTrue);
  if (isConstant(ifTrue, false))
    return createAnd(createNot(condition), ifFalse);
  return arith::SelectOp::create(builder, loc, condition, cast<Value>(ifTrue),
                                 materialize(ifFalse))
      .getResult();
}

Operation *hone::createDealloc(OpBuilder &builder, Location loc, Value buffer,
                               OpFoldResult condition) {
  if (isConstant(condition, false))
    return nullptr;
  OpBuilder::InsertionGuard guard(builder);
  if (auto flag = dyn_cast<Value>(condition))
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, loc, flag).thenBlock());
  return BufferBuilder(builder, loc).deallocate(buffer);
}

Value hone::createCopy(OpBuilder &builder, Location loc, Value source,
                       Type copyType, bool hasContents) {
  // The copy stands in for the source, so it is aligned at least as well.
  uint64_t alignment = kDefaultAlignment;
  if (Operation *origin = skipViews(source).getDefiningOp())
    if (auto attr = origin->getAttrOfType<IntegerAttr>("alignment"))
      alignment = std::max<uint64_t>(alignment, attr.getInt());

  BufferBuilder buffers(builder, loc, alignment);
  Value copy = buffers.allocateLike(source, cast<BaseMemRefType>(copyType));
  if (hasContents)
    buffers.copy(source, copy);
  if (copy.getType() == copyType)
    return copy;
  return memref::CastOp::create(builder, loc, copyType, copy);
}

void hone::addCopyRemark(Value copy, Report &report,
                         function_ref<void(Remark &)> describe) {
  while (true) {
    for (Operation *user : copy.getUsers())
      if (isa<memref::CopyOp>(user))
        report.addMissedRemark(user, describe);
    OpOperand *source = getViewSource(copy);
    if (!source)
      return report.addMissedRemark(copy.getDefiningOp(), describe);
    copy = source->get();
  }
}
