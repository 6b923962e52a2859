//===- Speculation.h - Allocating before a loop -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_ALLOCATIONS_SPECULATION_H
#define HONE_LIB_TRANSFORMS_ALLOCATIONS_SPECULATION_H

#include "Analysis/Semantics/TransitiveEffects.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// A buffer of at most this many bytes may be allocated for a loop that turns
/// out to have no iteration, or in place of a smaller one.
constexpr int64_t kMaxSpeculatedBytes = int64_t(1) << 26;
/// The same for an allocation under a condition, and for one on the stack.
constexpr int64_t kMaxConditionalBytes = int64_t(1) << 20;

/// What it depends on whether an op runs, seen from before some loops around
/// it.
struct ExecutionCondition {
  bool isAlways() const { return loops.empty() && !isUnknown; }

  /// The op runs if each of these has an iteration.
  SmallVector<Operation *, 2> loops;
  /// It also depends on a branch, a guard, or a loop without usable bounds.
  bool isUnknown = false;
  /// It depends on a branch, and may so be rare.
  bool isUnderBranch = false;
};

/// Decides whether an allocation may run before the loops around it.
class AllocationSpeculator {
public:
  enum Decision {
    Unsafe,
    Safe,
    /// Safe if its size is zero whenever a loop has no iteration.
    NeedsZeroTripGuard,
  };

  explicit AllocationSpeculator(TransitiveEffects &effects) : guards(order, &effects) {}

  /// Adds to `condition` what it takes for `op` to run once its parent does.
  void addParent(Operation *op, ExecutionCondition &condition);

  /// For a buffer of `staticBytes` times each of `sizes`, which takes the place
  /// of `allocation` before `loop`.
  Decision decide(Operation *allocation, std::optional<int64_t> staticBytes,
                  ValueRange sizes, Operation *loop,
                  const ExecutionCondition &condition);

private:
  bool isAllocatedBefore(Operation *allocation, ValueRange sizes,
                         Operation *loop);

  IncrementalDominanceInfo order;
  Guards guards;
};

/// The values that `guardSizes` needs of `loop`.
ValueRange getBoundOperands(Operation *loop);

/// Makes `sizes` zero unless each of `loops` has an iteration.
void guardSizes(Rewriter &rewriter, Location loc, ArrayRef<Operation *> loops,
                MutableArrayRef<Value> sizes);

/// Applies `guardSizes` to the dynamic sizes of `allocation`.
void guardAllocation(Rewriter &rewriter, Operation *allocation,
                     ArrayRef<Operation *> loops);

/// The bytes of `allocation` if each dynamic size were 1.
std::optional<int64_t> getStaticBytes(Operation *allocation);

/// Replaces the uses of each `memref.dim` of `allocation` by its size. Only
/// those of an allocation are affine symbols, not those of what replaces it.
void foldDimUsers(Rewriter &rewriter, Operation *allocation);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_ALLOCATIONS_SPECULATION_H
