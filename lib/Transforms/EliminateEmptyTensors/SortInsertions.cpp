//===- SortInsertions.cpp - Inserts in the order of production ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Subset/BufferSubset.h"
#include "Transforms/EliminateEmptyTensors/EliminationState.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

/// Whether no two of `slices` overlap. They must have constant ranges.
static bool areDisjoint(MutableArrayRef<const BufferSubset *> slices,
                        BufferSubsetTable &subsets) {
  // Sweep along the dimension that tells most of them apart.
  size_t best = 0, bestCount = 0;
  for (size_t dimension : llvm::seq(slices.front()->ranges.size())) {
    DenseSet<int64_t> offsets;
    for (const BufferSubset *slice : slices)
      offsets.insert(slice->ranges[dimension].offset.constant);
    if (offsets.size() > bestCount)
      std::tie(best, bestCount) = std::pair(dimension, offsets.size());
  }
  auto getOffset = [&](const BufferSubset *slice) {
    return slice->ranges[best].offset.constant;
  };
  std::ranges::sort(slices, {}, getOffset);
  int64_t remainingSteps = 256 * slices.size();
  for (auto [index, slice] : llvm::enumerate(slices))
    for (const BufferSubset *other : slices.drop_front(index + 1)) {
      if (getOffset(other) - getOffset(slice) >=
          slice->ranges[best].size.constant)
        break;
      if (--remainingSteps < 0 || subsets.mayOverlap(slice, other))
        return false;
    }
  return true;
}

void empty_elimination::sortInsertions(EliminationState &state,
                                       MutableArrayRef<Operation *> chain) {
  Block *block = chain.front()->getBlock();
  auto getProducer = [&](Operation *insertion) -> Operation * {
    Operation *producer = insertion->getOperand(0).getDefiningOp();
    return producer && producer->getBlock() == block ? producer : nullptr;
  };
  auto isEarlier = [&](Operation *lhs, Operation *rhs) {
    Operation *left = getProducer(lhs), *right = getProducer(rhs);
    return right && (!left || state.order.isBeforeInBlock(left, right));
  };
  // A short chain gets by with moving producers.
  constexpr size_t kMinLength = 8;
  if (chain.size() < kMinLength || llvm::is_sorted(chain, isEarlier))
    return;

  BufferSubsetTable subsets;
  const BufferSubset *whole =
      subsets.getFullBuffer(0, chain.front()->getResult(0).getType());
  SmallVector<const BufferSubset *> slices;
  for (Operation *insertion : chain) {
    const BufferSubset *slice =
        subsets.getSlice(whole, *getAccessedSlice(insertion->getOpOperand(1)));
    if (!state.mayEdit(insertion) ||
        (insertion != chain.back() && !insertion->hasOneUse()) ||
        slice->ranges.empty() ||
        !llvm::all_of(slice->ranges, [](const BufferSubset::Range &range) {
          return range.offset.isConstant() && range.size.isConstant() &&
                 range.stride.is(1);
        }))
      return;
    slices.push_back(slice);
  }
  if (!areDisjoint(slices, subsets))
    return;

  Rewriter &rewriter = state.rewriter;
  Value current = chain.front()->getOperand(1),
        result = chain.back()->getResult(0);
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(result.getUses()));
  Block::iterator end = std::next(chain.back()->getIterator());
  llvm::sort(chain, [&](Operation *lhs, Operation *rhs) {
    return getProducer(lhs) == getProducer(rhs)
               ? state.order.isBeforeInBlock(lhs, rhs)
               : isEarlier(lhs, rhs);
  });
  for (Operation *insertion : chain) {
    rewriter.moveOpBefore(insertion, block, end);
    state.order.invalidate(insertion);
    rewriter.modifyOpInPlace(insertion,
                             [&] { insertion->setOperand(1, current); });
    current = insertion->getResult(0);
  }
  rewriter.remapHandles(result, current);
  for (OpOperand *use : uses)
    rewriter.modifyOpInPlace(use->getOwner(), [&] { use->set(current); });
}
