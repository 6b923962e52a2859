//===- IncrementalDominanceInfo.cpp - Dominance that survives edits -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/IncrementalDominanceInfo.h"

using namespace mlir;
using namespace mlir::hone;

/// Labels the run of unlabelled ops around `op`. Where the gap is too tight, it
/// spreads a window of twice the size, so that the cost amortizes.
void IncrementalDominanceInfo::renumberOps(Operation *op) {
  constexpr uint64_t kEnd = uint64_t(1) << 63;
  Operation *first = op, *last = op;
  uint64_t count = 1;
  for (uint64_t extra = 0;; extra = count) {
    auto grow = [&](Operation *&end, auto step) {
      for (uint64_t taken = 0; Operation *next = step(end); ++taken) {
        if (taken >= extra && labels.contains(next))
          return labels.lookup(next);
        end = next;
        ++count;
      }
      return uint64_t(0);
    };
    uint64_t low = grow(first, [](Operation *at) { return at->getPrevNode(); });
    uint64_t high = grow(last, [](Operation *at) { return at->getNextNode(); });
    uint64_t gap = ((high ? high : kEnd) - low) / (count + 1);
    if (gap <= count && (low || high))
      continue;
    for (Operation *at = first; at != last->getNextNode();
         at = at->getNextNode())
      labels[at] = low += gap;
    return;
  }
}

uint64_t IncrementalDominanceInfo::getLabel(Operation *op) {
  if (uint64_t label = labels.lookup(op))
    return label;
  renumberOps(op);
  return labels.lookup(op);
}

bool IncrementalDominanceInfo::isBeforeInBlock(Operation *lhs, Operation *rhs) {
  assert(lhs->getBlock() == rhs->getBlock() && "expected one block");
  // MLIR's own order may well be valid, and a local rewrite asks a few times
  // only.
  constexpr unsigned kMaxDirectQueries = 16;
  if (!labels.contains(lhs) &&
      ++directQueryCounts[lhs->getBlock()] <= kMaxDirectQueries)
    return lhs->isBeforeInBlock(rhs);
  // Labelling `rhs` may relabel `lhs`.
  getLabel(lhs);
  uint64_t rhsLabel = getLabel(rhs);
  return labels.lookup(lhs) < rhsLabel;
}

bool IncrementalDominanceInfo::properlyDominates(Operation *lhs,
                                                 Operation *rhs) {
  rhs = lhs->getParentRegion()->findAncestorOpInRegion(*rhs);
  if (!rhs)
    return false;
  if (lhs->getBlock() == rhs->getBlock())
    return isBeforeInBlock(lhs, rhs);
  return dominance.properlyDominates(lhs->getBlock(), rhs->getBlock());
}

bool IncrementalDominanceInfo::dominates(Value value, Operation *point) {
  if (Operation *definition = value.getDefiningOp())
    return properlyDominates(definition, point);
  Block *block = value.getParentBlock();
  point = block->getParent()->findAncestorOpInRegion(*point);
  return point && (point->getBlock() == block ||
                   dominance.properlyDominates(block, point->getBlock()));
}

ArrayRef<Operation *> OpFilter::getRange(Operation *from, Operation *to) {
  assert((!to || from->getBlock() == to->getBlock()) && "expected one block");
  auto [entry, isNew] = opsByBlock.try_emplace(from->getBlock());
  SmallVector<Operation *, 0> &ops = entry->second;
  if (isNew)
    ops = llvm::filter_to_vector<0>(llvm::make_pointer_range(*from->getBlock()),
                                    predicate);
  auto find = [&](Operation *bound) {
    return llvm::partition_point(ops, [&](Operation *op) {
      return !bound || order.isBeforeInBlock(op, bound);
    });
  };
  return {find(from), std::max(find(from), find(to))};
}
