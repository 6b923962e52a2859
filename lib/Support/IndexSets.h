//===- IndexSets.h - Sets of indices that share storage ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_SUPPORT_INDEXSETS_H
#define HONE_LIB_SUPPORT_INDEXSETS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::hone {

/// Immutable sets of small integers, as binary tries in which equal subtries
/// are one node. An operation takes time in proportion to how much its operands
/// differ from those of earlier operations, not to their size.
class IndexSetTable {
public:
  /// Equal sets have equal values.
  using Set = unsigned;
  static constexpr Set kEmpty = 0;

  /// For indices below `size`.
  explicit IndexSetTable(unsigned size);

  Set insert(Set set, unsigned index) { return insert(set, index, height); }
  Set unite(Set lhs, Set rhs) { return combine(Union, lhs, rhs, height); }
  Set subtract(Set lhs, Set rhs) {
    return combine(Difference, lhs, rhs, height);
  }
  bool contains(Set set, unsigned index) const;
  unsigned count(Set set) const { return nodes[set].count; }
  /// In ascending order.
  void forEach(Set set, llvm::function_ref<void(unsigned)> callback) const {
    forEach(set, height, 0, callback);
  }

private:
  enum Operator : unsigned { Union, Difference };
  /// At level 0, `low` holds the bits of 32 indices.
  struct Node {
    unsigned low, high, count;
  };
  using Key = std::tuple<unsigned, unsigned, unsigned>;

  Set getNode(unsigned level, unsigned low, unsigned high);
  Set insert(Set set, unsigned index, unsigned level);
  Set combine(Operator op, Set lhs, Set rhs, unsigned level);
  void forEach(Set set, unsigned level, unsigned first,
               llvm::function_ref<void(unsigned)> callback) const;

  unsigned height;
  llvm::SmallVector<Node, 1> nodes = {{0, 0, 0}};
  llvm::DenseMap<Key, Set> uniqued, results;
};

} // namespace mlir::hone

#endif // HONE_LIB_SUPPORT_INDEXSETS_H
