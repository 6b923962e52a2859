//===- AllocationUtils.h - Allocations and their users ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_ALLOCATIONS_ALLOCATIONUTILS_H
#define HONE_LIB_TRANSFORMS_ALLOCATIONS_ALLOCATIONUTILS_H

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/Buffer/BufferUses.h"
#include "Analysis/Buffer/SizeBound.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Rewriter.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::hone {

/// The allocations in `targets`, in order, but for those deallocated manually.
SmallVector<Operation *> findAllocations(const Targets &targets,
                                         bool includeStack = false);

/// The scopes of those of `allocations` that are in a loop.
SmallVector<Operation *> getScopesWithLoops(const Targets &targets,
                                            ArrayRef<Operation *> allocations);

/// A buffer and the ops that use it, directly or through views.
struct BufferUsers {
  explicit BufferUsers(Value buffer);

  /// Whether `op` has no results, and no effect but to read buffers that
  /// `mayRead` accepts and to access this one.
  bool onlyWrites(Operation *op, function_ref<bool(Value)> mayRead) const;

  /// Each view comes after its source.
  SetVector<Value> values;
  /// The users that are not views.
  SetVector<Operation *> users;
};

/// The alignment that `allocation` asks for, or that `malloc` would give it.
int64_t getAlignment(Operation *allocation);

/// Why a buffer with this set of effects is no temporary, or nothing if it is
/// one.
StringRef describeEffects(uint8_t effects);

/// Whether an external function may use a buffer with these effects after the
/// buffer's function has returned.
inline bool isRetainedWithoutDealloc(uint8_t effects) {
  return (effects & BufferEffect::Retained) &&
         !(effects & (BufferEffect::Freed | BufferEffect::FreedIfOwned));
}

/// Replaces `allocation` by a view of `bytes` at `offset`, and returns the
/// view.
Operation *replaceWithView(Rewriter &rewriter, Operation *allocation,
                           Value bytes, int64_t offset = 0);

/// Prepares to move the `chosen` allocations off the heap. Drops those whose
/// dealloc may also free another buffer, and collects the deallocs of the rest.
void collectDeallocs(const BufferAnalysis &analysis, BitVector &chosen,
                     function_ref<void(BaseId, StringRef cause)> reject,
                     SetVector<Operation *> &deallocs);

/// Erases `deallocs`, and the conditionals that only guard them.
void eraseDeallocs(Rewriter &rewriter, ArrayRef<Operation *> deallocs);

/// Replaces each size of `allocations` that is read from an iter_arg, but the
/// same in all iterations, by that of the loop's init.
void foldCarriedSizes(Rewriter &rewriter, ArrayRef<Operation *> allocations);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_ALLOCATIONS_ALLOCATIONUTILS_H
