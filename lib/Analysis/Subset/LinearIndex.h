//===- LinearIndex.h - Index arithmetic that can be compared ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_SUBSET_LINEARINDEX_H
#define HONE_LIB_ANALYSIS_SUBSET_LINEARINDEX_H

#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/OpDefinition.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace mlir::hone {

/// A constant plus multiples of symbols, in wrapping arithmetic.
struct LinearIndex {
  /// Pairs of a symbol and its factor, by symbol. Equal lists share storage.
  ArrayRef<int64_t> terms;
  int64_t constant = 0;

  bool isConstant() const { return terms.empty(); }
  /// The factor of `symbol`, which is one symbol, in this index.
  int64_t getFactor(LinearIndex symbol) const {
    for (size_t i = 0; i < terms.size(); i += 2)
      if (terms[i] == symbol.terms.front())
        return terms[i + 1];
    return 0;
  }
  bool is(int64_t value) const { return isConstant() && constant == value; }
  bool operator==(const LinearIndex &other) const {
    return terms.data() == other.terms.data() && constant == other.constant;
  }
};

/// Turns index values into linear indices. Equal pure computations become the
/// same symbol, whether or not CSE ran. ValueBoundsConstraintSet proves more,
/// but solves a system for each pair.
class LinearIndexTable {
public:
  LinearIndex get(OpFoldResult index) { return get(index, kMaxDepth); }

  /// `lhs + factor * rhs`.
  LinearIndex add(LinearIndex lhs, LinearIndex rhs, int64_t factor = 1);
  bool isKnownLessOrEqual(LinearIndex lhs, LinearIndex rhs);

  /// Reports the values that `index` is computed from.
  void forEachLeaf(LinearIndex index, function_ref<void(Value)> callback) const;

  /// A copy of `key` that equal keys share.
  ArrayRef<int64_t> intern(ArrayRef<int64_t> key);

private:
  /// Bounds the recursion. Results are cached, so chains of any length are
  /// understood when they are asked for in order.
  static constexpr unsigned kMaxDepth = 12;
  static constexpr unsigned kMaxTerms = 8;

  struct Symbol {
    SmallVector<Value, 1> leaves;
    bool isNonNegative = false;
  };

  LinearIndex get(OpFoldResult index, unsigned depth);
  std::optional<LinearIndex> analyze(Operation *op, unsigned depth);

  LinearIndex evaluate(AffineExpr expr, ArrayRef<LinearIndex> operands,
                       unsigned numDims);
  LinearIndex multiply(LinearIndex lhs, LinearIndex rhs);
  /// The symbol for the function `tag` of `operands` and `leaf`.
  LinearIndex getSymbol(ArrayRef<int64_t> tag, ArrayRef<LinearIndex> operands,
                        Value leaf = nullptr);

  llvm::BumpPtrAllocator allocator;
  DenseSet<ArrayRef<int64_t>> interned;
  DenseMap<ArrayRef<int64_t>, unsigned> symbolOfKey;
  SmallVector<Symbol, 0> symbols;
  DenseMap<Value, LinearIndex> cache;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_SUBSET_LINEARINDEX_H
