//===- IncrementalDominanceInfo.h -------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_INCREMENTALDOMINANCEINFO_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_INCREMENTALDOMINANCEINFO_H

#include "mlir/IR/Dominance.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::hone {

/// Answers order and dominance queries while ops are inserted and moved.
/// `Operation::isBeforeInBlock` renumbers the whole block after a few
/// insertions, which makes a rewrite that asks after each edit quadratic.
///
/// Blocks must not be added or erased. Report each op that is erased or moved.
class IncrementalDominanceInfo {
public:
  bool isBeforeInBlock(Operation *lhs, Operation *rhs);

  /// Whether an op inserted just before `point` could use `value`.
  bool dominates(Value value, Operation *point);

  /// Whether `lhs` has run whenever `rhs` starts, and is not around it.
  bool properlyDominates(Operation *lhs, Operation *rhs);

  /// Call this before erasing `op`, and after moving it.
  void invalidate(Operation *op) { labels.erase(op); }

private:
  uint64_t getLabel(Operation *op);
  void renumberOps(Operation *op);

  /// Labels grow along a block. Ops without one get it when they are asked for.
  DenseMap<Operation *, uint64_t> labels;
  DenseMap<Block *, unsigned> directQueryCounts;
  DominanceInfo dominance;
};

/// Finds the ops of a block that satisfy a predicate, in logarithmic time. It
/// filters each block once, so edits must not erase or reorder such ops.
class OpFilter {
public:
  OpFilter(IncrementalDominanceInfo &order,
           std::function<bool(Operation *)> predicate)
      : order(order), predicate(std::move(predicate)) {}

  /// The ops from `from` up to but excluding `to`, or to the end of the block.
  ArrayRef<Operation *> getRange(Operation *from, Operation *to = nullptr);

private:
  IncrementalDominanceInfo &order;
  std::function<bool(Operation *)> predicate;
  DenseMap<Block *, SmallVector<Operation *, 0>> opsByBlock;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_INCREMENTALDOMINANCEINFO_H
