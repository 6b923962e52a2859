//===- MemRefAccesses.h - Which memory ops access ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_MEMREFACCESSES_H
#define HONE_LIB_ANALYSIS_BUFFER_MEMREFACCESSES_H

#include "Analysis/Buffer/BufferFunctionSummaries.h"
#include "Analysis/Buffer/BufferOrigins.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/BufferSubset.h"
#include "hone/Analysis/Targets.h"

namespace mlir::hone {

/// On a memref or tensor argument of a function: it overlaps no other argument,
/// unless neither is written.
constexpr StringLiteral kDistinctAttrName = "hone.distinct";

/// Whether `type` is known to map different indices to different elements.
bool isInjective(Type type);

/// A part of the memory that a memref of a scope can reach.
struct MemoryLocation {
  bool operator==(const MemoryLocation &other) const = default;

  /// The value that all views on the way lead back to. Null for any memory
  /// whose address is known elsewhere.
  Value root;
  const BufferSubset *subset = nullptr;
};

/// Relates the accesses of one scope. It stays valid while views are added and
/// uses are redirected, as long as no op is erased.
class MemRefAccesses {
public:
  explicit MemRefAccesses(Operation *op) : scope(getScope(op)) {}

  MemoryLocation getLocation(Value memref);
  /// What the owner of `operand` accesses of it.
  MemoryLocation getLocation(OpOperand &operand);
  /// Recomputes the location of `memref` when it is next asked for.
  void invalidate(Value memref) { locations.erase(memref); }

  /// Whether a write to one location may change the other.
  bool mayOverlap(MemoryLocation lhs, MemoryLocation rhs);
  /// Whether different indices of `location` may be one element.
  bool maySelfOverlap(MemoryLocation location) const {
    return selfOverlapping.test(location.subset->buffer);
  }
  bool contains(MemoryLocation outer, MemoryLocation inner) {
    return subsets.contains(outer.subset, inner.subset);
  }

  /// Gets a kind of access, and returns whether to go on.
  using AccessFn = function_ref<bool(MemoryAccess::Kind, MemoryLocation)>;
  /// Reports the accesses of `op` and the ops in it. An op that may not return
  /// reads unknown memory. Fails if `callback` does, and for an op that may
  /// order threads.
  bool visitAccesses(Operation *op, AccessFn callback);

  /// Starts a search. The ops that `visitAccesses` may inspect are limited, so
  /// that many long searches take linear time; past that, it fails.
  void startSearch() {
    remainingSteps = std::max<int64_t>(remainingSteps, 0) + 512;
  }

private:
  bool isConstant(Value root);
  bool isPrivate(Value root);
  const BufferSubset *addBuffer(Value memref);

  Operation *scope;
  BufferFunctionSummaries calls;
  /// Built when a root may be one of several buffers.
  std::optional<BufferOrigins> origins;
  DenseMap<Value, bool> privateRoots;
  DenseMap<Attribute, Value> globals;
  BufferSubsetTable subsets;
  DenseMap<Value, MemoryLocation> locations;
  /// By buffer of `subsets`.
  BitVector selfOverlapping;
  int64_t remainingSteps = 1 << 16;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_MEMREFACCESSES_H
