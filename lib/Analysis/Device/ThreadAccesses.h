//===- ThreadAccesses.h - Conflicts between threads -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_DEVICE_THREADACCESSES_H
#define HONE_LIB_ANALYSIS_DEVICE_THREADACCESSES_H

#include "Analysis/Device/Uniformity.h"
#include "Analysis/Subset/LinearIndex.h"

#include <deque>

namespace mlir::hone {

/// The elements that the threads running one op access of one memref.
struct ThreadFootprint {
  /// One component of what identifies a thread.
  struct Coordinate {
    bool operator==(const Coordinate &other) const = default;

    /// A mapping attribute, or the name of a thread id.
    Attribute id;
    int64_t count;
    /// Its value, if a condition around the op fixes it.
    std::optional<int64_t> constant = std::nullopt;
  };
  /// `factor` times a variable from 0 to `count - 1`.
  struct Term {
    bool operator==(const Term &other) const = default;

    int64_t factor, count;
    /// The coordinate that the variable is; null if each thread takes all
    /// values.
    Attribute id = nullptr;
  };
  /// `(expression(operands) + constant) mod modulus`.
  struct Residue {
    AffineExpr expression;
    SmallVector<LinearIndex, 1> operands;
    int64_t constant, modulus;
  };
  /// Indices: `offset`, on which all threads agree, plus the terms.
  struct Dimension {
    LinearIndex offset;
    SmallVector<Term, 2> terms;
    /// An exclusive upper bound that a condition around the op gives.
    std::optional<LinearIndex> end;
    /// The only index, if it has this form.
    std::optional<Residue> residue;
  };

  /// What `dimensions` index. Null if nothing is known.
  Value base;
  SmallVector<Dimension, 2> dimensions;
  SmallVector<Coordinate, 2> coordinates;
  /// Whether equal coordinates mean one thread, and not one warp.
  bool identifiesThread = false;
};

struct ThreadAccess {
  Operation *op;
  /// Null for any memory that threads share.
  Value memref;
  bool isWrite;
  /// By the depth that they were computed for.
  SmallVector<std::pair<unsigned, const ThreadFootprint *>, 2> footprints = {};
};

/// Decides whether accesses in one kernel may be by different threads to the
/// same element. It describes the IR as it was when it was built.
class ThreadAccesses {
public:
  explicit ThreadAccesses(Operation *kernel)
      : memory(kernel), uniformity(memory) {}

  /// Adds the accesses of `op`, but not those of its regions, to `found`. A
  /// barrier and a wait have none.
  void collect(Operation *op, SmallVectorImpl<ThreadAccess *> &found);
  /// A write by `op` of any memory that threads share.
  ThreadAccess *getUnknownWrite(Operation *op) {
    return &accesses.emplace_back(op, nullptr, /*isWrite=*/true);
  }

  /// Whether two threads that make these accesses within one execution of the
  /// region at `depth` around both may need to be ordered.
  bool mayConflict(ThreadAccess &lhs, ThreadAccess &rhs, unsigned depth);

  KernelMemory memory;
  Uniformity uniformity;

private:
  class FootprintBuilder;

  const ThreadFootprint &getFootprint(ThreadAccess &access, unsigned depth);
  bool areDisjoint(const ThreadFootprint::Dimension &lhs,
                   const ThreadFootprint::Dimension &rhs);

  TransitiveEffects effects;
  LinearIndexTable indices;
  std::deque<ThreadAccess> accesses;
  std::deque<ThreadFootprint> footprints;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_DEVICE_THREADACCESSES_H
