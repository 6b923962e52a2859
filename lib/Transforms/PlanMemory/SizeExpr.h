//===- SizeExpr.h - Sizes in terms of function arguments --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PLANMEMORY_SIZEEXPR_H
#define HONE_LIB_TRANSFORMS_PLANMEMORY_SIZEEXPR_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"

#include <array>
#include <deque>
#include <map>
#include <optional>

namespace mlir::hone::planning {

/// On an argument of a function: a constant that the integer never exceeds, or
/// an array with one for each dimension of the memref.
constexpr StringLiteral kUpperBoundAttrName = "hone.upper_bound";

/// The number of argument values at which heuristics compare sizes.
constexpr unsigned kSampleCount = 8;
/// The one for heuristics that look at a single sample.
constexpr unsigned kTypicalSample = 3;

/// An index that is computed from the arguments of one function. Equal
/// expressions are one object.
struct SizeNode {
  enum Kind : uint8_t {
    /// `constant` plus each operand times its coefficient.
    Sum,
    Product,
    Max,
    Min,
    /// The operand divided by `constant`, rounded down.
    Quotient,
    /// The operand, or 0 if that is negative.
    Clamp,
    /// `argument`, which is an index or a signed integer.
    Scalar,
    /// The dimension `constant` of the memref `argument`.
    Dimension,
  };

  bool isConstant() const { return kind == Sum && operands.empty(); }

  Kind kind;
  SmallVector<const SizeNode *, 2> operands = {};
  SmallVector<int64_t, 2> coefficients = {};
  int64_t constant = 0;
  BlockArgument argument = nullptr;

  // These follow from the fields above.
  /// Greater than that of each operand.
  unsigned id = 0;
  bool isNonNegative = false;
  /// It does not decrease when an argument grows.
  bool isMonotonic = true;
  /// Otherwise, it only depends on the shapes of buffers that exist.
  bool dependsOnScalar = false;
  std::optional<int64_t> upperBound = std::nullopt;
  std::array<double, kSampleCount> samples = {};
};

/// Null stands for an unknown size. An operation gives null if an operand is
/// null, or if a coefficient overflows.
using SizeExpr = const SizeNode *;

/// Owns and simplifies size expressions.
class SizeTable {
public:
  SizeExpr getConstant(int64_t value);
  SizeExpr getScalar(BlockArgument argument);
  SizeExpr getDimension(BlockArgument argument, int64_t dimension);

  /// `lhs + factor * rhs`.
  SizeExpr getSum(SizeExpr lhs, SizeExpr rhs, int64_t factor = 1);
  SizeExpr getProduct(SizeExpr lhs, SizeExpr rhs);
  /// Leaves out the operands that provably do not exceed another.
  SizeExpr getMax(SizeExpr lhs, SizeExpr rhs);
  SizeExpr getMin(SizeExpr lhs, SizeExpr rhs);
  /// Null unless `divisor` is a positive constant.
  SizeExpr getFloorQuotient(SizeExpr dividend, SizeExpr divisor);
  SizeExpr getCeilQuotient(SizeExpr dividend, SizeExpr divisor);
  SizeExpr getClamped(SizeExpr size);
  /// `size` rounded up to a multiple of `alignment`.
  SizeExpr getAligned(SizeExpr size, int64_t alignment);

  /// `size` with each `Scalar` and `Dimension` replaced.
  SizeExpr substitute(SizeExpr size, function_ref<SizeExpr(SizeExpr)> replace);

private:
  SizeExpr intern(SizeNode node);
  SizeExpr addTerms(SizeExpr lhs, SizeExpr rhs, int64_t factor);
  SizeExpr getMaxOf(ArrayRef<SizeExpr> alternatives);

  std::deque<SizeNode> nodes;
  std::map<SmallVector<int64_t>, SizeExpr> nodeOfKey;
};

/// Whether no constant or coefficient of `size` exceeds `limit` in magnitude.
bool hasCoefficientsWithin(SizeExpr size, int64_t limit);

/// Visits `root` and its transitive operands, operands first. Does not enter
/// those that `isVisited` accepts. Fails, before any visit, if there are more
/// than `maxNodeCount`.
LogicalResult visitPostOrder(SizeExpr root,
                             function_ref<bool(SizeExpr)> isVisited,
                             function_ref<void(SizeExpr)> visit,
                             size_t maxNodeCount = SIZE_MAX);

} // namespace mlir::hone::planning

#endif // HONE_LIB_TRANSFORMS_PLANMEMORY_SIZEEXPR_H
