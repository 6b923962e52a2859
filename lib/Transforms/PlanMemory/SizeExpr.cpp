//===- SizeExpr.cpp - Sizes in terms of function arguments ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PlanMemory/SizeExpr.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <algorithm>
#include <cmath>
#include <functional>

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

/// Longer sums, products and maxima are nested instead of flattened, so that
/// each operation takes constant time.
static constexpr size_t kMaxFlatOperandCount = 12;

/// For each sample, the value of the even and of the odd dimensions: typical
/// batch sizes and sequence lengths.
static constexpr double kSampleValues[kSampleCount][2] = {
    {1, 16},   {1, 128}, {1, 2048},  {8, 64},
    {16, 512}, {64, 8},  {256, 256}, {2048, 1}};

static std::optional<int64_t> getStatedBound(const SizeNode &leaf) {
  Attribute bound = getArgumentAttr(leaf.argument, kUpperBoundAttrName);
  if (auto scalar = dyn_cast_if_present<IntegerAttr>(bound);
      scalar && leaf.kind == SizeNode::Scalar)
    return scalar.getValue().trySExtValue();
  if (auto shape = dyn_cast_if_present<DenseI64ArrayAttr>(bound);
      shape && leaf.kind == SizeNode::Dimension &&
      leaf.constant < shape.size() && shape[leaf.constant] >= 0)
    return shape[leaf.constant];
  return std::nullopt;
}

static std::optional<int64_t> computeUpperBound(const SizeNode &node) {
  std::optional<int64_t> bound;
  switch (node.kind) {
  case SizeNode::Sum:
    bound = node.constant;
    for (auto [term, factor] : llvm::zip(node.operands, node.coefficients)) {
      if (factor < 0 && term->isNonNegative)
        continue;
      if (factor < 0 || !term->upperBound || !bound)
        return std::nullopt;
      bound = llvm::checkedMulAdd(*term->upperBound, factor, *bound);
    }
    return bound;
  case SizeNode::Product:
    bound = 1;
    for (SizeExpr factor : node.operands)
      bound = bound && factor->isNonNegative && factor->upperBound
                  ? llvm::checkedMul(*bound, *factor->upperBound)
                  : std::nullopt;
    return bound;
  case SizeNode::Max:
  case SizeNode::Clamp:
    bound = node.kind == SizeNode::Clamp ? 0 : INT64_MIN;
    for (SizeExpr operand : node.operands) {
      if (!operand->upperBound)
        return std::nullopt;
      bound = std::max(bound, operand->upperBound);
    }
    return bound;
  case SizeNode::Min:
    for (SizeExpr operand : node.operands)
      if (operand->upperBound && (!bound || operand->upperBound < bound))
        bound = operand->upperBound;
    return bound;
  case SizeNode::Quotient:
    return node.operands[0]->upperBound.transform([&](int64_t dividend) {
      return llvm::divideFloorSigned(dividend, node.constant);
    });
  case SizeNode::Scalar:
  case SizeNode::Dimension:
    return getStatedBound(node);
  }
  llvm_unreachable("unknown kind of size");
}

static bool computeIsNonNegative(const SizeNode &node) {
  auto isNonNegative = [](SizeExpr operand) { return operand->isNonNegative; };
  if (node.kind == SizeNode::Max)
    return llvm::any_of(node.operands, isNonNegative);
  return node.kind == SizeNode::Clamp ||
         (node.kind != SizeNode::Scalar && node.constant >= 0 &&
          llvm::all_of(node.operands, isNonNegative) &&
          llvm::all_of(node.coefficients, [](int64_t c) { return c >= 0; }));
}

static double computeSample(const SizeNode &node, unsigned sample) {
  auto values = llvm::map_to_vector(node.operands, [&](SizeExpr operand) {
    return operand->samples[sample];
  });
  switch (node.kind) {
  case SizeNode::Sum: {
    double sum = node.constant;
    for (auto [value, factor] : llvm::zip(values, node.coefficients))
      sum += value * factor;
    return sum;
  }
  case SizeNode::Product:
    return std::ranges::fold_left(values, 1.0, std::multiplies());
  case SizeNode::Max:
    return *llvm::max_element(values);
  case SizeNode::Min:
    return *llvm::min_element(values);
  case SizeNode::Quotient:
    return std::floor(values[0] / node.constant);
  case SizeNode::Clamp:
    return std::max(values[0], 0.0);
  case SizeNode::Scalar:
    return kSampleValues[sample][node.argument.getArgNumber() % 2];
  case SizeNode::Dimension:
    return kSampleValues[sample][node.constant % 2];
  }
  llvm_unreachable("unknown kind of size");
}

SizeExpr SizeTable::intern(SizeNode node) {
  SmallVector<int64_t> key = {
      node.kind, node.constant,
      reinterpret_cast<intptr_t>(node.argument.getAsOpaquePointer())};
  for (SizeExpr operand : node.operands) {
    key.push_back(operand->id);
    node.dependsOnScalar |= operand->dependsOnScalar;
    node.isMonotonic &=
        operand->isMonotonic &&
        (node.kind != SizeNode::Product || operand->isNonNegative);
  }
  key.append(node.coefficients);
  SizeExpr &interned = nodeOfKey[std::move(key)];
  if (interned)
    return interned;
  node.id = nodes.size();
  node.dependsOnScalar |= node.kind == SizeNode::Scalar;
  node.isMonotonic &=
      llvm::all_of(node.coefficients, [](int64_t c) { return c >= 0; });
  node.isNonNegative = computeIsNonNegative(node);
  node.upperBound = computeUpperBound(node);
  // The limit keeps infinities, and so NaNs, out of the heuristics.
  constexpr double kMaxSample = 1e18;
  for (unsigned sample : llvm::seq(kSampleCount))
    node.samples[sample] =
        std::clamp(computeSample(node, sample), -kMaxSample, kMaxSample);
  return interned = &nodes.emplace_back(std::move(node));
}

SizeExpr SizeTable::getConstant(int64_t value) {
  return intern({.kind = SizeNode::Sum, .constant = value});
}

SizeExpr SizeTable::getScalar(BlockArgument argument) {
  return intern({.kind = SizeNode::Scalar, .argument = argument});
}

SizeExpr SizeTable::getDimension(BlockArgument argument, int64_t dimension) {
  return intern({.kind = SizeNode::Dimension,
                 .constant = dimension,
                 .argument = argument});
}

/// `lhs + factor * rhs` as a `Sum` whose operands are sorted.
static std::optional<SizeNode> mergeTerms(SizeExpr lhs, SizeExpr rhs,
                                          int64_t factor) {
  SizeNode sum{.kind = SizeNode::Sum};
  bool overflows = false;
  auto accumulate = [&](int64_t &total, int64_t value, int64_t scale) {
    std::optional<int64_t> result = llvm::checkedMulAdd(value, scale, total);
    overflows |= !result;
    total = result.value_or(0);
  };
  auto addTerm = [&](SizeExpr term, int64_t coefficient, int64_t scale) {
    size_t index =
        std::ranges::lower_bound(sum.operands, term->id, {}, &SizeNode::id) -
        sum.operands.begin();
    if (index == sum.operands.size() || sum.operands[index] != term) {
      sum.operands.insert(sum.operands.begin() + index, term);
      sum.coefficients.insert(sum.coefficients.begin() + index, 0);
    }
    accumulate(sum.coefficients[index], coefficient, scale);
    if (sum.coefficients[index] == 0) {
      sum.operands.erase(sum.operands.begin() + index);
      sum.coefficients.erase(sum.coefficients.begin() + index);
    }
  };
  for (auto [size, scale] :
       {std::pair(lhs, int64_t(1)), std::pair(rhs, factor)}) {
    if (size->kind != SizeNode::Sum ||
        size->operands.size() > kMaxFlatOperandCount) {
      addTerm(size, 1, scale);
      continue;
    }
    accumulate(sum.constant, size->constant, scale);
    for (auto [term, coefficient] :
         llvm::zip(size->operands, size->coefficients))
      addTerm(term, coefficient, scale);
  }
  return overflows ? std::nullopt : std::optional(sum);
}

static bool isKnownLessOrEqual(SizeExpr lhs, SizeExpr rhs) {
  std::optional<SizeNode> difference = mergeTerms(rhs, lhs, -1);
  return difference && computeIsNonNegative(*difference);
}

static bool isSingleTerm(const SizeNode &node) {
  return node.kind == SizeNode::Sum && node.operands.size() == 1 &&
         node.constant == 0;
}

/// The operands of `size` if it is a short list of `kind`; else `size` itself.
static SmallVector<SizeExpr> flattenOperands(SizeExpr size,
                                             SizeNode::Kind kind) {
  if (size->kind == kind && size->operands.size() <= kMaxFlatOperandCount)
    return llvm::to_vector(size->operands);
  return {size};
}

SizeExpr SizeTable::addTerms(SizeExpr lhs, SizeExpr rhs, int64_t factor) {
  std::optional<SizeNode> sum = mergeTerms(lhs, rhs, factor);
  if (!sum)
    return nullptr;
  return isSingleTerm(*sum) && sum->coefficients[0] == 1
             ? sum->operands[0]
             : intern(std::move(*sum));
}

SizeExpr SizeTable::getSum(SizeExpr lhs, SizeExpr rhs, int64_t factor) {
  if (!lhs || !rhs)
    return nullptr;
  // A maximum of sums shows which of them exceed others.
  return getMaxOf(llvm::map_to_vector(
      flattenOperands(lhs, SizeNode::Max), [&](SizeExpr alternative) {
        return addTerms(alternative, rhs, factor);
      }));
}

SizeExpr SizeTable::getProduct(SizeExpr lhs, SizeExpr rhs) {
  if (!lhs || !rhs)
    return nullptr;
  if (lhs->isConstant())
    std::swap(lhs, rhs);
  if (rhs->isConstant())
    return addTerms(getConstant(0), lhs, rhs->constant);
  SizeNode product{.kind = SizeNode::Product};
  std::optional<int64_t> coefficient = 1;
  for (SizeExpr factor : {lhs, rhs}) {
    if (isSingleTerm(*factor)) {
      coefficient = llvm::checkedMul(*coefficient, factor->coefficients[0]);
      factor = factor->operands[0];
    }
    product.operands.append(flattenOperands(factor, SizeNode::Product));
  }
  std::ranges::sort(product.operands, {}, &SizeNode::id);
  return coefficient ? getProduct(intern(product), getConstant(*coefficient))
                     : nullptr;
}

SizeExpr SizeTable::getMaxOf(ArrayRef<SizeExpr> alternatives) {
  SizeNode max{.kind = SizeNode::Max};
  for (SizeExpr size : alternatives) {
    if (!size)
      return nullptr;
    if (llvm::any_of(max.operands, [&](SizeExpr other) {
          return isKnownLessOrEqual(size, other);
        }))
      continue;
    llvm::erase_if(max.operands, [&](SizeExpr other) {
      return isKnownLessOrEqual(other, size);
    });
    max.operands.push_back(size);
  }
  std::ranges::sort(max.operands, {}, &SizeNode::id);
  return max.operands.size() == 1 ? max.operands[0] : intern(max);
}

SizeExpr SizeTable::getMax(SizeExpr lhs, SizeExpr rhs) {
  if (!lhs || !rhs)
    return nullptr;
  SmallVector<SizeExpr> alternatives = flattenOperands(lhs, SizeNode::Max);
  alternatives.append(flattenOperands(rhs, SizeNode::Max));
  return getMaxOf(alternatives);
}

SizeExpr SizeTable::getMin(SizeExpr lhs, SizeExpr rhs) {
  if (!lhs || !rhs)
    return nullptr;
  if (lhs->isConstant() && rhs->isConstant())
    return getConstant(std::min(lhs->constant, rhs->constant));
  return intern({.kind = SizeNode::Min, .operands = {lhs, rhs}});
}

SizeExpr SizeTable::getFloorQuotient(SizeExpr dividend, SizeExpr divisor) {
  if (!dividend || !divisor || !divisor->isConstant() || divisor->constant <= 0)
    return nullptr;
  if (divisor->constant == 1)
    return dividend;
  if (dividend->isConstant())
    return getConstant(
        llvm::divideFloorSigned(dividend->constant, divisor->constant));
  return intern({.kind = SizeNode::Quotient,
                 .operands = {dividend},
                 .constant = divisor->constant});
}

SizeExpr SizeTable::getCeilQuotient(SizeExpr dividend, SizeExpr divisor) {
  return getFloorQuotient(getSum(dividend, getSum(divisor, getConstant(-1))),
                          divisor);
}

SizeExpr SizeTable::getClamped(SizeExpr size) {
  if (!size || size->isNonNegative)
    return size;
  return size->isConstant()
             ? getConstant(0)
             : intern({.kind = SizeNode::Clamp, .operands = {size}});
}

SizeExpr SizeTable::getAligned(SizeExpr size, int64_t alignment) {
  if (!size || alignment == 1)
    return size;
  SizeExpr unit = getConstant(alignment);
  auto align = [&](SizeExpr sum) {
    // The terms that are aligned remain comparable.
    SizeExpr aligned = getConstant(0);
    if (sum->kind == SizeNode::Sum) {
      aligned = getConstant(sum->constant - sum->constant % alignment);
      for (auto [term, factor] : llvm::zip(sum->operands, sum->coefficients))
        if (factor % alignment == 0)
          aligned = getSum(aligned, term, factor);
    }
    return getSum(aligned, getCeilQuotient(getSum(sum, aligned, -1), unit),
                  alignment);
  };
  return getMaxOf(
      llvm::map_to_vector(flattenOperands(size, SizeNode::Max), align));
}

SizeExpr SizeTable::substitute(SizeExpr size,
                               function_ref<SizeExpr(SizeExpr)> replace) {
  // Without a limit, an expression could double at each level of a call graph.
  constexpr size_t kMaxNodeCount = 128;
  DenseMap<SizeExpr, SizeExpr> replacements;
  auto rebuild = [&](SizeExpr node) -> SizeExpr {
    if (node->argument)
      return replace(node);
    auto operands = llvm::map_to_vector(node->operands, [&](SizeExpr operand) {
      return replacements.at(operand);
    });
    SizeExpr result = getConstant(node->constant);
    switch (node->kind) {
    case SizeNode::Sum:
      for (auto [term, factor] : llvm::zip(operands, node->coefficients))
        result = getSum(result, term, factor);
      return result;
    case SizeNode::Product:
      return std::ranges::fold_left(
          operands, getConstant(1),
          std::bind_front(&SizeTable::getProduct, this));
    case SizeNode::Max:
      return std::ranges::fold_left(operands, operands[0],
                                    std::bind_front(&SizeTable::getMax, this));
    case SizeNode::Min:
      return getMin(operands[0], operands[1]);
    case SizeNode::Quotient:
      return getFloorQuotient(operands[0], result);
    case SizeNode::Clamp:
      return getClamped(operands[0]);
    case SizeNode::Scalar:
    case SizeNode::Dimension:
      break;
    }
    llvm_unreachable("expected a leaf to have an argument");
  };
  auto visit = [&](SizeExpr node) { replacements[node] = rebuild(node); };
  return succeeded(visitPostOrder(
             size, [](SizeExpr) { return false; }, visit, kMaxNodeCount))
             ? replacements.at(size)
             : nullptr;
}

bool planning::hasCoefficientsWithin(SizeExpr size, int64_t limit) {
  auto isWithin = [&](int64_t value) {
    return -limit <= value && value <= limit;
  };
  return llvm::all_of(flattenOperands(size, SizeNode::Max), [&](SizeExpr sum) {
    return isWithin(sum->constant) && llvm::all_of(sum->coefficients, isWithin);
  });
}

LogicalResult planning::visitPostOrder(SizeExpr root,
                                       function_ref<bool(SizeExpr)> isVisited,
                                       function_ref<void(SizeExpr)> visit,
                                       size_t maxNodeCount) {
  llvm::SmallSetVector<SizeExpr, 8> reached;
  if (!isVisited(root))
    reached.insert(root);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached.size() > maxNodeCount)
      return failure();
    for (SizeExpr operand : reached[next]->operands)
      if (!isVisited(operand))
        reached.insert(operand);
  }
  auto sorted = reached.takeVector();
  std::ranges::sort(sorted, {}, &SizeNode::id);
  llvm::for_each(sorted, visit);
  return success();
}
