//===- BufferOrigins.h - Where buffers come from ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_BUFFERORIGINS_H
#define HONE_LIB_ANALYSIS_BUFFER_BUFFERORIGINS_H

#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Support/TypedIndex.h"
#include "mlir/Analysis/AliasAnalysis.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir::hone {

class BufferFunctionSummaries;

using BaseId = TypedIndex<struct BaseBufferTag>;
using ComponentId = TypedIndex<struct ComponentTag>;

/// Whether `use` is the last use of a `memref.alloc`, to which
/// no other value refers. Its owner may then take ownership of it.
bool isLastUseOfAllocation(OpOperand &use);

/// Whether the combiner of `reduction` owns the buffers that it
/// gets: its loop's init and each contribution are allocations that end there,
/// and it returns one of its arguments or an allocation.
bool hasOwningCombiner(const Reduction &reduction);

/// The buffers of one scope, as a graph of *base buffers*. Every buffer value
/// belongs to one base buffer, whose allocation it certainly shares: it is a
/// view of it, or is only ever given it. A base buffer is an origin or a phi
/// between other base buffers.
///
/// It describes the IR as it was when it was built.
class BufferOrigins {
public:
  enum Kind : uint8_t {
    // Origins.
    Heap = 1 << 0,
    Stack = 1 << 1,
    Global = 1 << 2,
    Argument = 1 << 3,
    Unknown = 1 << 4,
    // Phis.
    /// A block argument or the result of a region op. Phis of one block or op
    /// list their inputs in the same order.
    Phi = 1 << 5,
    Select = 1 << 6,
    /// A result that may be one of the call's operands, or a global.
    Call = 1 << 7,
  };

  struct Input {
    /// Null where a call's result may be one of its earlier results.
    OpOperand *operand;
    BaseId base;
    /// The edge of the branch that passes the operand, if it is one.
    BlockOperand *edge;
  };
  struct Output {
    BaseId base;
    unsigned inputIndex;
  };
  struct BaseBuffer {
    /// A value is a handle, with no constness of its own.
    mutable Value value;
    Kind kind;
    /// The kinds of origin that the base buffer itself stands for.
    uint8_t ownOrigins = 0;
    /// The kinds of all origins that reach it.
    uint8_t origins = 0;
    /// A result of a call that may be any input of the first such result, or
    /// any other such result. Its inputs only link it to that first one.
    bool isApproximate = false;
    /// Base buffers that flow links have one component.
    ComponentId component;
    SmallVector<Input, 0> inputs;
    SmallVector<Output, 0> outputs;
    /// The base buffer's value and all others that belong to it.
    SmallVector<Value, 1> members;
  };

  BufferOrigins(Operation *scope, const BufferFunctionSummaries &calls);

  Operation *getScope() const { return scope; }
  unsigned size() const { return bases.size(); }
  const BaseBuffer &operator[](BaseId base) const { return bases[base]; }
  /// None for a value of unknown origin that flows nowhere, such as an argument
  /// of an opaque region, and for a value in unreachable code.
  std::optional<BaseId> findBaseBuffer(Value buffer) const {
    auto found = baseOf.find(buffer);
    return found == baseOf.end() ? std::nullopt : std::optional(found->second);
  }

  /// Whether `operand` is passed on to a block argument or region result.
  bool isForwarded(OpOperand &operand) const {
    return forwarded.contains(&operand);
  }
  /// Whether values of the base buffer's component may have other aligned
  /// pointers than their allocation, as the results of `memref.view` do.
  bool mayHavePointerOffset(BaseId base) const {
    return offsetComponents.test(bases[base].component);
  }
  /// Whether the base buffer comes from around a scope that is not isolated.
  bool isDefinedOutside(BaseId base) const {
    return bases[base].kind == Unknown &&
           !scope->isAncestor(
               bases[base].value.getParentBlock()->getParentOp());
  }
  bool isReachable(Block *block) const { return !unreachable.contains(block); }

  /// The origins that reach `base`, in order. Gives up at `maxBases` base
  /// buffers, so that a caller that asks often stays linear.
  std::optional<SmallVector<unsigned>>
  getOrigins(BaseId base, size_t maxBases = SIZE_MAX) const;

  /// Whether two values may be one buffer, judging by their origins alone.
  bool mayAlias(Value lhs, Value rhs) const;

  /// Adds the base buffers that those in `set` flow into, or come from.
  void propagateForward(BitVector &set) const;
  void propagateBackward(BitVector &set) const;

private:
  class Builder;

  Operation *scope;
  SmallVector<BaseBuffer, 0> bases;
  DenseMap<Value, BaseId> baseOf;
  DenseSet<OpOperand *> forwarded;
  DenseSet<Block *> unreachable;
  BitVector offsetComponents;
};

/// `Heap` or `Stack` if its op allocates `buffer`; else `Unknown`.
BufferOrigins::Kind getAllocationKind(Value buffer);

/// The reachable ops that return from the scope of `origins`.
SmallVector<Operation *> getReturns(const BufferOrigins &origins);

/// Whether the heap origin `value` is for `memref.dealloc` to free, rather than
/// for another allocator or for the author.
bool isFreedByDealloc(Value value, const BufferFunctionSummaries &calls);

/// The block or op that defines `value`.
inline void *getDefiningOpOrBlock(Value value) {
  if (Operation *op = value.getDefiningOp())
    return op;
  return value.getParentBlock();
}

/// The allocation, global or function argument that `buffer` is a view of. Null
/// if that takes an analysis of its function.
Value findOriginLocally(Value buffer);
/// Whether two buffers are one allocation, if both have a local origin.
std::optional<AliasResult::Kind> compareOrigins(Value lhs, Value rhs);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_BUFFERORIGINS_H
