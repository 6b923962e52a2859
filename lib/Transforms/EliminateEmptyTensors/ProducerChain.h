//===- ProducerChain.h - The ops that lead to an insertion ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_PRODUCERCHAIN_H
#define HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_PRODUCERCHAIN_H

#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/ControlFlow/ModuleCache.h"
#include "Analysis/Tensor/ResultSizes.h"
#include "Transforms/EliminateEmptyTensors/EliminationState.h"

namespace mlir::hone::empty_elimination {

class CalleeDestinations;

/// The ops that compute an inserted tensor one after the other in one buffer,
/// from the last to the first, as far as they could do so in its destination.
class ProducerChain {
public:
  static constexpr unsigned kNoViews = ~0u;

  /// Where the chain takes a buffer that it could get from the destination.
  struct ReplaceableInit {
    /// A destination operand. Otherwise `result` is of a concat, a pad or a
    /// call, which must be rewritten to have one.
    OpOperand *init;
    Value result;
    /// The last of the reshapes between the destination and the head.
    unsigned views;
  };

  /// A way to place the chain: all of it from `insertionPoint` on.
  struct ChainSuffix {
    /// In the block of the insertion.
    Operation *insertionPoint;
    std::optional<ReplaceableInit> head;
    /// How many heads in conditionals and values the chain has from there on.
    unsigned numBranchHeads, numValues;
  };

  struct Options {
    /// No other use of the chain may come after this op.
    Operation *lastAllowedUser = nullptr;
    /// If set, the chain goes through calls.
    CalleeDestinations *callees = nullptr;
    /// Values that are in a destination already.
    const DenseSet<Value> *forwardedValues = nullptr;
    /// Otherwise, `callees` only gives the destinations that calls have.
    bool addsDestinations = true;
  };

  /// Follows `source` back. `layout` is the type of the destination's buffer.
  ProducerChain(EliminationState &state, OpOperand &source, Block *block,
                MemRefType layout, const Options &options);

  /// The nearest comes first.
  ArrayRef<ChainSuffix> getStarts() const { return starts; }
  SmallVector<ReplaceableInit> getHeads(const ChainSuffix &start) const;
  ArrayRef<Value> getValues(const ChainSuffix &start) const {
    return ArrayRef(values).take_front(start.numValues);
  }
  /// Why the chain does not reach a `tensor.empty`, if it does not.
  FailureReason getBlocker() const { return blocker; }

  /// The sizes that `buildView` needs.
  void collectSizes(const ReplaceableInit &head,
                    SmallVectorImpl<Value> &sizes) const;
  /// Reshapes `destination` to what `head` takes, at the insertion point.
  Value buildView(const ReplaceableInit &head, Value destination);

  /// A conditional that would need a copy in more branches than one.
  FailureReason checkUnforwardedYields(const ChainSuffix &start) const;
  /// Lets the branches that have no head write their tensor to `destination`,
  /// so that their conditional gives one buffer on all paths. Comes before any
  /// edit of the chain.
  void copyYieldsToDestination(const ChainSuffix &start, Value destination);

private:
  struct View {
    Operation *reshape;
    unsigned previous;
  };
  /// The chain computes `result` in the buffer of `source`.
  struct Link {
    Value result;
    OpOperand *source;
    unsigned views;
  };
  struct Cursor {
    Value value;
    /// The chain's own use of the value, or the conditional that holds them.
    PointerUnion<OpOperand *, Operation *> own;
    MemRefType layout;
    unsigned views;
  };

  /// Returns where the chain leaves `block`; null if it ends there.
  std::optional<Cursor> follow(Cursor cursor, Block *block, bool isBranch);
  bool followReshape(Cursor &cursor, Operation *op, bool isBranch);
  std::optional<Cursor> followBranches(const Cursor &cursor, Operation *op);
  FailureReason checkOtherUses(const Cursor &cursor);
  /// The yields that stay out of the destination, while another branch of their
  /// conditional goes into it.
  SmallVector<Link> getUnforwardedYields(const ChainSuffix &start) const;
  void addStart(Operation *insertionPoint, std::optional<ReplaceableInit> head);
  void stop(FailureReason found) { blocker = blocker ? blocker : found; }

  EliminationState &state;
  Options options;
  SmallVector<ChainSuffix> starts;
  SmallVector<ReplaceableInit> branchHeads;
  SmallVector<Value> values;
  SmallVector<View> views;
  /// A result comes before its source.
  SmallVector<Link> links;
  DenseMap<unsigned, Value> builtViews;
  FailureReason blocker;
};

/// Gives private functions their destinations as arguments.
class CalleeDestinations {
public:
  explicit CalleeDestinations(EliminationState &state) : state(state) {}

  /// The operand that the callee computes `result` in, if there is one.
  OpOperand *getDestination(OpResult result);
  bool canAddDestination(OpResult result);
  /// All other calls get a `tensor.empty`.
  OpOperand *addDestination(OpResult result);
  /// Adds destinations for the results of the calls that run in a loop, whose
  /// allocations can then leave it.
  void addDestinationsOfRepeatedCalls();

private:
  func::FuncOp getCallee(OpResult result);
  std::optional<ProducerChain> getChain(func::FuncOp callee, unsigned position);

  EliminationState &state;
  ModuleCacheRef moduleCache;
  CallSites callSites;
  unsigned callDepth = 0;
  ResultSizes sizes;
  TransitiveEffects effects;
  /// By function and result: the argument, -1 for none, -2 if none can be
  /// added.
  DenseMap<std::pair<Operation *, unsigned>, int> destinations;
};

/// The `tensor.empty` that `tensor` is, or is a slice of. A slice of a
/// `tensor.empty` that serves one insertion alone is in its place already, and
/// does not count.
tensor::EmptyOp getEmpty(Value tensor);

} // namespace mlir::hone::empty_elimination

#endif // HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_PRODUCERCHAIN_H
