//===- LinearIndex.cpp - Index arithmetic that can be compared ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Subset/LinearIndex.h"
#include "Analysis/Subset/Accesses.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
/// The first word of a symbol's key.
enum Tag : int64_t { OfValue, OfDimension, OfOp, OfExpr };
} // namespace

static int64_t toKeyElement(const void *pointer) {
  return reinterpret_cast<intptr_t>(pointer);
}

static int64_t addProduct(int64_t addend, int64_t lhs, int64_t rhs) {
  return uint64_t(addend) + uint64_t(lhs) * uint64_t(rhs);
}

ArrayRef<int64_t> LinearIndexTable::intern(ArrayRef<int64_t> key) {
  if (key.empty())
    return {};
  if (auto found = interned.find(key); found != interned.end())
    return *found;
  return *interned.insert(key.copy(allocator)).first;
}

LinearIndex LinearIndexTable::getSymbol(ArrayRef<int64_t> tag,
                                        ArrayRef<LinearIndex> operands,
                                        Value leaf) {
  SmallVector<int64_t> key(tag);
  key.push_back(toKeyElement(leaf.getAsOpaquePointer()));
  for (LinearIndex operand : operands)
    key.append({toKeyElement(operand.terms.data()), operand.constant});
  auto [entry, isNew] = symbolOfKey.try_emplace(intern(key), symbols.size());
  if (isNew) {
    SmallVector<Value, 1> leaves;
    if (leaf)
      leaves.push_back(leaf);
    for (LinearIndex operand : operands)
      forEachLeaf(operand, [&](Value value) {
        if (!llvm::is_contained(leaves, value))
          leaves.push_back(value);
      });
    symbols.push_back({std::move(leaves), tag.front() == OfDimension});
  }
  return {intern({entry->second, 1}), 0};
}

void LinearIndexTable::forEachLeaf(LinearIndex index,
                                   function_ref<void(Value)> callback) const {
  for (size_t i = 0; i < index.terms.size(); i += 2)
    llvm::for_each(symbols[index.terms[i]].leaves, callback);
}

LinearIndex LinearIndexTable::add(LinearIndex lhs, LinearIndex rhs,
                                  int64_t factor) {
  int64_t constant = addProduct(lhs.constant, factor, rhs.constant);
  if (rhs.isConstant())
    return {lhs.terms, constant};
  SmallVector<int64_t, 2 * kMaxTerms> terms;
  ArrayRef<int64_t> left = lhs.terms, right = rhs.terms;
  while (!left.empty() || !right.empty()) {
    int64_t symbol = std::min(left.empty() ? INT64_MAX : left.front(),
                              right.empty() ? INT64_MAX : right.front());
    auto take = [&](ArrayRef<int64_t> &list) -> int64_t {
      if (list.empty() || list.front() != symbol)
        return 0;
      return std::exchange(list, list.drop_front(2))[1];
    };
    if (int64_t sum = addProduct(take(left), factor, take(right)))
      terms.append({symbol, sum});
  }
  return {intern(terms), constant};
}

LinearIndex LinearIndexTable::multiply(LinearIndex lhs, LinearIndex rhs) {
  if (lhs.isConstant())
    std::swap(lhs, rhs);
  if (rhs.isConstant())
    return add({}, lhs, rhs.constant);
  return getSymbol({OfExpr, int64_t(AffineExprKind::Mul)}, {lhs, rhs});
}

bool LinearIndexTable::isKnownLessOrEqual(LinearIndex lhs, LinearIndex rhs) {
  LinearIndex difference = add(rhs, lhs, -1);
  for (size_t i = 0; i < difference.terms.size(); i += 2)
    if (difference.terms[i + 1] < 0 ||
        !symbols[difference.terms[i]].isNonNegative)
      return false;
  return difference.constant >= 0;
}

LinearIndex LinearIndexTable::get(OpFoldResult index, unsigned depth) {
  auto value = dyn_cast<Value>(index);
  if (!value)
    return {{}, cast<IntegerAttr>(cast<Attribute>(index)).getInt()};
  if (auto found = cache.find(value); found != cache.end())
    return found->second;
  std::optional<LinearIndex> result;
  if (Operation *op = value.getDefiningOp(); op && value.getType().isIndex())
    result = analyze(op, depth);
  unsigned numLeaves = 0;
  if (result)
    forEachLeaf(*result, [&](Value) { ++numLeaves; });
  if (!result || numLeaves > kMaxTerms || result->terms.size() > 2 * kMaxTerms)
    result = getSymbol({OfValue}, {}, value);
  return cache[value] = *result;
}

std::optional<LinearIndex> LinearIndexTable::analyze(Operation *op,
                                                     unsigned depth) {
  if (op->getNumResults() != 1 || op->getNumRegions())
    return std::nullopt;
  if (std::optional<int64_t> constant = getConstantIntValue(op->getResult(0)))
    return LinearIndex{{}, *constant};
  if (depth == 0)
    return std::nullopt;
  if (auto dim = dyn_cast<tensor::DimOp>(op)) {
    std::optional<int64_t> dimension = dim.getConstantIndex();
    if (!dimension)
      return std::nullopt;
    Value source = dim.getSource();
    OpFoldResult size = findDimensionSize(source, *dimension);
    return size ? get(size, depth - 1)
                : getSymbol({OfDimension, *dimension}, {}, source);
  }
  if (!llvm::is_contained({"affine", "arith"},
                          op->getName().getDialectNamespace()) ||
      !isMemoryEffectFree(op) || op->getNumOperands() > kMaxTerms)
    return std::nullopt;

  SmallVector<LinearIndex, 4> operands;
  for (Value operand : op->getOperands())
    operands.push_back(get(operand, depth - 1));
  if (isa<arith::AddIOp, arith::SubIOp>(op))
    return add(operands[0], operands[1], isa<arith::AddIOp>(op) ? 1 : -1);
  if (isa<arith::MulIOp>(op))
    return multiply(operands[0], operands[1]);
  // An apply, a minimum and a maximum all give the one result of their map.
  if (auto map = op->getAttrOfType<AffineMapAttr>("map");
      map && map.getValue().getNumResults() == 1)
    return evaluate(map.getValue().getResult(0), operands,
                    map.getValue().getNumDims());
  return getSymbol({OfOp, toKeyElement(op->getName().getAsOpaquePointer()),
                    toKeyElement(op->getAttrDictionary().getAsOpaquePointer())},
                   operands);
}

LinearIndex LinearIndexTable::evaluate(AffineExpr expr,
                                       ArrayRef<LinearIndex> operands,
                                       unsigned numDims) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return {{}, constant.getValue()};
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[numDims + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  LinearIndex lhs = evaluate(binary.getLHS(), operands, numDims);
  LinearIndex rhs = evaluate(binary.getRHS(), operands, numDims);
  if (expr.getKind() == AffineExprKind::Add)
    return add(lhs, rhs);
  if (expr.getKind() == AffineExprKind::Mul)
    return multiply(lhs, rhs);
  return getSymbol({OfExpr, int64_t(expr.getKind())}, {lhs, rhs});
}
