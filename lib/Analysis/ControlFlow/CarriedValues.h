//===- CarriedValues.h - What control flow carries --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_CARRIEDVALUES_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_CARRIEDVALUES_H

#include "Analysis/ControlFlow/PrivateSignatures.h"
#include "hone/Analysis/Targets.h"
#include "hone/Interfaces/CarriedValuesOpInterface.h"
#include "llvm/ADT/PointerUnion.h"

namespace mlir::hone {

/// The carried values of some targets: those of ops with an interface model,
/// and the arguments of blocks that branches enter. It stays valid while uses
/// are replaced, and until ops, operands or arguments are erased.
class CarriedValues {
public:
  /// An op or a block, and the range of indices of its carried values.
  struct CarriedValueOwner {
    PointerUnion<Operation *, Block *> owner;
    unsigned begin, end;

    auto getIndices() const { return llvm::seq(begin, end); }
    /// The op, or the first op of the block.
    Operation *getOp() const;
  };

  /// A carried value counts as fixed unless `typeFilter` accepts its type.
  CarriedValues(const Targets &targets, function_ref<bool(Type)> typeFilter,
                bool blocksOnly);

  /// Outer ones come first.
  ArrayRef<CarriedValueOwner> getOwners() const { return ownerOps; }

  unsigned size() const { return carried.size(); }
  const CarriedValue &operator[](unsigned index) const {
    return carried[index];
  }

  /// The index of the carried value that `value` is part of, unless it is
  /// fixed.
  std::optional<unsigned> find(Value value) const;

  /// Gets the index of a carried value, and a value to use for each of its own.
  using ReplaceFn = function_ref<void(unsigned, ArrayRef<Value>)>;

  /// Reports the carried values that only ever hold one value from outside.
  /// Ignores those in `replaced`, which must have no uses.
  void forEachInvariant(const BitVector &replaced, ReplaceFn callback) const;

  /// Reports the carried values that always equal an earlier one of their
  /// owner, also when equal pure ops update them.
  void forEachDuplicate(const BitVector &replaced, ReplaceFn callback) const;

private:
  void addBlockArguments(Region &region);

  SmallVector<CarriedValueOwner, 0> ownerOps;
  SmallVector<CarriedValue, 0> carried;
  DenseMap<Value, unsigned> indexOf;
};

/// The carried values and ops of some targets that the program needs. Assumes
/// that nothing is needed, and marks what effects, exits and outside uses need.
class CarriedValueLiveness {
public:
  /// With `keepOps`, all ops count as needed. `writers` has the ops that are
  /// needed only if an allocation is; it may be null.
  using WritersMap = DenseMap<Operation *, SmallVector<Operation *, 2>>;
  CarriedValueLiveness(const Targets &targets, const CarriedValues &carried,
                       const PrivateSignatures &signatures, bool keepOps,
                       const WritersMap *writers = nullptr);

  /// An op that needs a carried value; null if it is dead or fixed.
  Operation *getUser(unsigned index) const { return users[index]; }

  /// Whether the argument or result at `index` of the signatures is needed.
  bool isLiveInSignature(unsigned index) const {
    return liveInSignatures[index];
  }

  /// Whether `op` is in the targets and is not needed.
  bool isDead(Operation *op) const { return dead.contains(op); }

  /// The dead ops that are in no dead op, last first.
  SmallVector<Operation *> getOutermostDeadOps() const;

private:
  void markOp(Operation *op);
  void markValue(Value value, Operation *user);
  void markCarried(unsigned index, Operation *user);
  void propagate();

  const CarriedValues &carried;
  const PrivateSignatures &signatures;
  BitVector liveInSignatures;
  const WritersMap *writers;
  SmallVector<Operation *> ops, users;
  DenseSet<Operation *> dead, combiners;
  DenseSet<OpOperand *> sources;
  SmallVector<Operation *> pendingOps;
  SmallVector<const CarriedValue *> pendingCarried;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_CARRIEDVALUES_H
