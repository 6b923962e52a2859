//===- IndexSets.cpp - Sets of indices that share storage -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/IndexSets.h"
#include "llvm/ADT/bit.h"

using namespace mlir;
using namespace mlir::hone;

static constexpr unsigned kLeafSize = 32;

/// The number of indices in each half of a node at `level`.
static unsigned getHalfSize(unsigned level) { return kLeafSize << (level - 1); }

IndexSetTable::IndexSetTable(unsigned size)
    : height(llvm::bit_width(size / kLeafSize)) {}

IndexSetTable::Set IndexSetTable::getNode(unsigned level, unsigned low,
                                          unsigned high) {
  if (!low && !high)
    return kEmpty;
  auto [entry, isNew] = uniqued.try_emplace({level, low, high}, nodes.size());
  if (isNew)
    nodes.push_back(
        {low, high,
         level ? count(low) + count(high) : unsigned(llvm::popcount(low))});
  return entry->second;
}

IndexSetTable::Set IndexSetTable::insert(Set set, unsigned index,
                                         unsigned level) {
  Node node = nodes[set];
  if (level == 0)
    return getNode(0, node.low | 1u << index % kLeafSize, 0);
  unsigned &half = index & getHalfSize(level) ? node.high : node.low;
  half = insert(half, index, level - 1);
  return getNode(level, node.low, node.high);
}

IndexSetTable::Set IndexSetTable::combine(Operator op, Set lhs, Set rhs,
                                          unsigned level) {
  if (rhs == kEmpty)
    return lhs;
  if (lhs == kEmpty || lhs == rhs)
    return op == Union ? rhs : kEmpty;
  Node left = nodes[lhs], right = nodes[rhs];
  if (level == 0)
    return getNode(
        0, op == Union ? left.low | right.low : left.low & ~right.low, 0);
  if (auto found = results.find({op, lhs, rhs}); found != results.end())
    return found->second;
  Set low = combine(op, left.low, right.low, level - 1);
  Set result =
      getNode(level, low, combine(op, left.high, right.high, level - 1));
  return results[{op, lhs, rhs}] = result;
}

bool IndexSetTable::contains(Set set, unsigned index) const {
  for (unsigned level = height; level && set != kEmpty; --level)
    set = index & getHalfSize(level) ? nodes[set].high : nodes[set].low;
  return nodes[set].low >> index % kLeafSize & 1;
}

void IndexSetTable::forEach(Set set, unsigned level, unsigned first,
                            llvm::function_ref<void(unsigned)> callback) const {
  Node node = nodes[set];
  if (level == 0) {
    for (unsigned bits = node.low; bits; bits &= bits - 1)
      callback(first + llvm::countr_zero(bits));
  } else if (set != kEmpty) {
    forEach(node.low, level - 1, first, callback);
    forEach(node.high, level - 1, first + getHalfSize(level), callback);
  }
}
