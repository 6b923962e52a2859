//===- OwnershipConditions.cpp - When to free a buffer --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Deallocation/OwnershipConditions.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Transforms/Deallocation/DeallocUtils.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "hone/Analysis/Targets.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

static constexpr StringLiteral kSaturatedCause =
    "too many live values may share this buffer to track them with flags "
    "(kMaxMayAliases)";
static constexpr StringLiteral kSaturatedSuggestion =
    "carry fewer buffers that may be the same";
static constexpr StringLiteral kCallCause =
    "the call may or may not return its operand";
static constexpr StringLiteral kCallSuggestion =
    "inline the callee, or let it do the same on all paths";

OwnershipConditions::OwnershipConditions(Rewriter &rewriter,
                                         const BufferAnalysis &analysis,
                                         const BitVector &owned, Report &report)
    : rewriter(rewriter), report(report), analysis(analysis),
      origins(analysis.origins),
      carried(rewriter, getScope(origins.getScope())) {
  sets[Owned].origins = owned;
  sets[OnHeap].origins.resize(origins.size());
  for (BaseId base : llvm::seq(origins.size()))
    sets[OnHeap].origins[base] = analysis.uses.isHeapOrigin(base);
  unownedHeap = sets[OnHeap].origins;
  unownedHeap ^= owned;
  origins.propagateForward(unownedHeap);
  for (BaseSet &set : sets) {
    set.may = set.origins;
    set.mayNot.resize(origins.size());
    for (BaseId base : llvm::seq(origins.size()))
      set.mayNot[base] = analysis.uses.isNonHeapOrigin(base) ||
                         (origins[base].ownOrigins && !set.origins.test(base));
    origins.propagateForward(set.may);
    origins.propagateForward(set.mayNot);
  }
}

OpFoldResult OwnershipConditions::lookup(Predicate &predicate) {
  auto &[base, property] = predicate;
  if (property >= FirstBase) {
    AliasResult::Kind aliasing =
        analysis.aliasing.get(base, property - FirstBase);
    if (aliasing != AliasResult::MayAlias)
      return rewriter.getBoolAttr(aliasing == AliasResult::NoAlias);
    auto [later, earlier] =
        analysis.aliasing.getPair(base, property - FirstBase);
    predicate = {later, FirstBase + earlier};
    return cache.lookup(predicate);
  }
  if (property == Address)
    return cache.lookup(predicate);
  const BaseSet &set = sets[property];
  if (!set.may.test(base) || !set.mayNot.test(base))
    return rewriter.getBoolAttr(set.may.test(base));
  if (property == OnHeap && !unownedHeap.test(base))
    property = Owned;
  return cache.lookup(predicate);
}

OwnershipConditions::Predicate
OwnershipConditions::forInput(Predicate predicate, unsigned index) const {
  auto [base, property] = predicate;
  if (property < FirstBase)
    return {origins[base].inputs[index].base, property};
  auto [lhs, rhs] =
      analysis.aliasing.getInputs({base, property - FirstBase}, index);
  return {lhs, FirstBase + rhs};
}

/// Whether the answer is the condition of an `scf.if`, or its negation.
bool OwnershipConditions::foldsToIfCondition(Predicate predicate) {
  const BufferOrigins::BaseBuffer &base = origins[predicate.first];
  return predicate.second != Address && base.value.getDefiningOp<scf::IfOp>() &&
         base.inputs.size() == 2 &&
         llvm::all_of(llvm::seq(2u), [&](unsigned index) {
           Predicate input = forInput(predicate, index);
           return isa_and_present<Attribute>(lookup(input));
         });
}

OwnershipIndicators::IndicatorId
OwnershipConditions::getIndicator(Predicate predicate) {
  auto [base, property] = predicate;
  Value phi = origins[base].value;
  if (property >= FirstBase) {
    Value other = origins[property - FirstBase].value;
    if (getDefiningOpOrBlock(other) == getDefiningOpOrBlock(phi))
      return carried.getIndicator(
          phi, -int64_t(OwnershipIndicators::getPosition(other)),
          rewriter.getI1Type());
  }
  return carried.getIndicator(phi, property,
                              property == Address
                                  ? Type(rewriter.getIndexType())
                                  : rewriter.getI1Type());
}

OpFoldResult OwnershipConditions::get(Predicate predicate) {
  if (OpFoldResult condition = lookup(predicate))
    return condition;
  OpBuilder::InsertionGuard guard(rewriter);
  // Every cycle has a phi, whose flag exists before its inputs do.
  SmallVector<Predicate> stack = {predicate};
  while (!stack.empty()) {
    Predicate top = stack.back();
    const BufferOrigins::BaseBuffer &base = origins[top.first];
    size_t size = stack.size();
    if (cache.contains(top)) {
      stack.pop_back();
    } else if (base.kind == BufferOrigins::Phi && !foldsToIfCondition(top)) {
      cache[top] = carried.getFlag(getIndicator(top), base.value);
      incompletePhis.push_back(top);
      Operation *ownerOp = base.value.getDefiningOp();
      report.addMissedRemark(
          ownerOp ? ownerOp : base.value.getParentBlock()->getParentOp(),
          "a flag is carried, since whether to free a "
          "buffer depends on the path");
    } else {
      for (unsigned index : llvm::seq<unsigned>(base.inputs.size()))
        if (Predicate input = forInput(top, index); !lookup(input))
          stack.push_back(input);
      if (stack.size() == size) {
        OpFoldResult condition = build(top);
        cache[top] = condition;
      }
    }
  }
  return cache.lookup(predicate);
}

OpFoldResult OwnershipConditions::build(Predicate predicate) {
  const BufferOrigins::BaseBuffer &base = origins[predicate.first];
  SmallVector<OpFoldResult, 2> inputs;
  for (unsigned index : llvm::seq<unsigned>(base.inputs.size())) {
    Predicate input = forInput(predicate, index);
    inputs.push_back(lookup(input));
  }
  if (predicate.second == Address && base.kind != BufferOrigins::Call &&
      inputs.empty()) {
    rewriter.setInsertionPointAfterValue(base.value);
    // Only heap buffers are compared, and an argument's address must not
    // escape.
    if (!analysis.uses.isHeapOrigin(predicate.first))
      return arith::ConstantIndexOp::create(rewriter, base.value.getLoc(), 0)
          .getResult();
    return getAddress(base.value, kSaturatedCause, kSaturatedSuggestion);
  }
  Operation *op = base.value.getDefiningOp();
  FlagBuilder flags(rewriter, op->getLoc());

  if (auto phi = dyn_cast<scf::IfOp>(op)) {
    rewriter.setInsertionPoint(op);
    return flags.createSelect(phi.getCondition(), inputs[0], inputs[1]);
  }
  Operation *&last = lastFlagOp.try_emplace(op, op).first->second;
  rewriter.setInsertionPointAfter(last);
  OpFoldResult condition =
      base.kind == BufferOrigins::Call
          ? buildForCall(predicate, inputs)
          : flags.createSelect(cast<SelectLikeOpInterface>(op).getCondition(),
                               inputs[0], inputs[1]);
  last = &*std::prev(rewriter.getInsertionPoint());
  return condition;
}

Value OwnershipConditions::getAddress(Value buffer, StringRef cause,
                                      StringRef suggestion) {
  Value address = memref::ExtractAlignedPointerAsIndexOp::create(
      rewriter, buffer.getLoc(), buffer);
  report.addMissedRemark(address.getDefiningOp(), cause, suggestion);
  return address;
}

/// Whether `result` is another allocation than `source`.
Value OwnershipConditions::compareWithCallResult(Value result, Value source,
                                                 bool mayHavePointerOffset) {
  Location loc = result.getLoc();
  Value address = getAddress(result, kCallCause, kCallSuggestion);
  Value sourceAddress = getAddress(source, kCallCause, kCallSuggestion);
  if (!mayHavePointerOffset || !isByteArray(source.getType()))
    return arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::ne,
                                 address, sourceAddress);
  // A `memref.view` of the source starts anywhere in it.
  Value shift = arith::SubIOp::create(rewriter, loc, address, sourceAddress);
  Value size = getValueOrCreateConstantIndexOp(
      rewriter, loc, getBufferSizes(rewriter, loc, source).front());
  return arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::ugt, shift,
                               size);
}

/// The answer for the operand that an approximate result of a call is.
OpFoldResult OwnershipConditions::searchArguments(Predicate predicate,
                                                  OpFoldResult ofFreshBuffer) {
  Value result = origins[predicate.first].value;
  if (ArrayRef<BufferOrigins::Input> inputs = origins[predicate.first].inputs;
      !inputs.empty() && !inputs.front().operand)
    predicate.first = inputs.front().base;
  FlagBuilder flags(rewriter, result.getLoc());
  std::unique_ptr<AddressList> &list = argumentLists[predicate];
  if (!list) {
    SmallVector<Value> addresses, answers;
    for (auto [index, input] :
         llvm::enumerate(origins[predicate.first].inputs)) {
      Predicate ofInput = forInput(predicate, index);
      addresses.push_back(
          getAddress(input.operand->get(), kCallCause, kCallSuggestion));
      answers.push_back(flags.materialize(lookup(ofInput)));
    }
    list = std::make_unique<AddressList>(rewriter, result.getLoc(), addresses,
                                         answers, /*needsLoop=*/true);
  }
  Value address = getAddress(result, kCallCause, kCallSuggestion);
  return list->lookup(address, flags.materialize(ofFreshBuffer));
}

/// Which path the callee took shows only in the address of its result.
OpFoldResult OwnershipConditions::buildForCall(Predicate predicate,
                                               ArrayRef<OpFoldResult> inputs) {
  auto [index, property] = predicate;
  const BufferOrigins::BaseBuffer &base = origins[index];
  Location loc = base.value.getLoc();
  FlagBuilder flags(rewriter, loc);
  const BufferFunctionSummary::Result &summary =
      analysis.calls.getResult(cast<OpResult>(base.value));

  OpFoldResult condition =
      property == Address
          ? OpFoldResult(getAddress(base.value, kCallCause, kCallSuggestion))
          : rewriter.getBoolAttr(property >= FirstBase ||
                                 sets[property].origins.test(index));
  if (property < Address && isConstant(condition, true))
    for (Operation *op : summary.globals) {
      auto global = cast<memref::GlobalOp>(op);
      Value buffer = memref::GetGlobalOp::create(
          rewriter, loc, global.getType(), global.getSymName());
      condition = flags.createSelect(
          compareWithCallResult(base.value, buffer,
                                summary.mayHavePointerOffset),
          condition, rewriter.getBoolAttr(false));
    }
  if (base.isApproximate)
    return searchArguments(predicate, condition);
  for (auto [input, inputCondition] : llvm::zip(base.inputs, inputs)) {
    if (inputCondition == condition)
      continue;
    Value source =
        input.operand ? input.operand->get() : origins[input.base].value;
    Value &differs = callComparisons[{base.value, source}];
    if (!differs)
      differs = compareWithCallResult(base.value, source,
                                      summary.mayHavePointerOffset);
    condition = flags.createSelect(differs, condition, inputCondition);
  }
  return condition;
}

Value OwnershipConditions::getAllocationAddress(BaseId base) {
  // No op recovers the address of an allocation from a shifted view of it.
  return origins.mayHavePointerOffset(base)
             ? cast<Value>(get({base, Address}))
             : getAddress(origins[base].value, kSaturatedCause,
                          kSaturatedSuggestion);
}

OpFoldResult OwnershipConditions::createNoAliasCondition(BaseId lhs,
                                                         BaseId rhs) {
  if (lhs == rhs || origins[lhs].component != origins[rhs].component ||
      !analysis.aliasing.isSaturated(lhs))
    return get({lhs, FirstBase + rhs});
  Value lhsAddress = getAllocationAddress(lhs);
  Value rhsAddress = getAllocationAddress(rhs);
  return arith::CmpIOp::create(rewriter, origins[lhs].value.getLoc(),
                               arith::CmpIPredicate::ne, lhsAddress, rhsAddress)
      .getResult();
}

void OwnershipConditions::commit() {
  while (!incompletePhis.empty()) {
    Predicate predicate = incompletePhis.pop_back_val();
    OwnershipIndicators::IndicatorId indicator = getIndicator(predicate);
    for (auto [index, input] : llvm::enumerate(origins[predicate.first].inputs))
      carried.setInput(indicator, input, get(forInput(predicate, index)));
  }
  carried.commit();
}
