//===- OwnershipConditions.h - When to free a buffer ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_DEALLOCATION_OWNERSHIPCONDITIONS_H
#define HONE_LIB_TRANSFORMS_DEALLOCATION_OWNERSHIPCONDITIONS_H

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Transforms/Deallocation/AddressList.h"
#include "Transforms/Deallocation/OwnershipIndicators.h"
#include "hone/Transforms/Report.h"

namespace mlir::hone {

/// Answers, as constants or `i1` values, the questions on which a dealloc
/// depends. Each is a fact about the run-time values of base buffers, so it is
/// computed once, where the base buffer is defined, from the same facts about
/// its inputs. Only those that are asked for are computed.
class OwnershipConditions {
public:
  /// `owned` holds the origins whose buffers are to be freed.
  OwnershipConditions(Rewriter &rewriter, const BufferAnalysis &analysis,
                      const BitVector &owned, Report &report);

  bool mayBeOwned(BaseId base) const { return sets[Owned].may.test(base); }

  /// Whether the base buffer holds a buffer of an origin in `owned`.
  OpFoldResult isOwned(BaseId base) { return get({base, Owned}); }

  /// Whether it holds a heap buffer that a caller could be given.
  OpFoldResult isOnHeap(BaseId base) { return get({base, OnHeap}); }

  /// Whether two live base buffers differ, given that one is on the heap. May
  /// compare addresses at the rewriter's insertion point.
  OpFoldResult createNoAliasCondition(BaseId lhs, BaseId rhs);

  /// The address of the allocation of `base`. May add ops at the rewriter's
  /// insertion point.
  Value getAllocationAddress(BaseId base);
  /// Makes the flags real, which rebuilds the ops that carry them.
  void commit();

private:
  /// `Address` is the aligned pointer of the allocation, an index.
  enum Property : unsigned { Owned, OnHeap, Address, FirstBase };
  /// A base buffer, and a property or `FirstBase` plus the base buffer to
  /// differ from.
  using Predicate = std::pair<unsigned, unsigned>;
  struct BaseSet {
    BitVector origins, may, mayNot;
  };

  OpFoldResult get(Predicate predicate);
  /// Returns the answer if it is known. Otherwise makes `predicate` canonical.
  OpFoldResult lookup(Predicate &predicate);
  Predicate forInput(Predicate predicate, unsigned index) const;
  bool foldsToIfCondition(Predicate predicate);
  OpFoldResult build(Predicate predicate);
  OpFoldResult buildForCall(Predicate predicate, ArrayRef<OpFoldResult> inputs);
  OpFoldResult searchArguments(Predicate predicate, OpFoldResult ofFreshBuffer);
  Value getAddress(Value buffer, StringRef cause, StringRef suggestion);
  Value compareWithCallResult(Value result, Value source,
                              bool mayHavePointerOffset);

  OwnershipIndicators::IndicatorId getIndicator(Predicate predicate);

  Rewriter &rewriter;
  Report &report;
  const BufferAnalysis &analysis;
  const BufferOrigins &origins;
  std::array<BaseSet, 2> sets;
  /// The base buffers for which the two properties may disagree.
  BitVector unownedHeap;
  OwnershipIndicators carried;
  DenseMap<Predicate, OpFoldResult> cache;
  /// Phis whose flags exist, but have no inputs yet.
  SmallVector<Predicate> incompletePhis;
  /// The last op of those that compute the flags of an op's results.
  DenseMap<Operation *, Operation *> lastFlagOp;
  DenseMap<std::pair<Value, Value>, Value> callComparisons;
  /// By the first approximate result of a call, the answers for its inputs.
  DenseMap<Predicate, std::unique_ptr<AddressList>> argumentLists;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_DEALLOCATION_OWNERSHIPCONDITIONS_H
