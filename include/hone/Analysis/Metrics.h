//===- Metrics.h - What buffer IR costs -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_ANALYSIS_METRICS_H
#define HONE_ANALYSIS_METRICS_H

#include "hone/Analysis/Targets.h"

namespace mlir::hone {

/// A range of indices into the ops of a scope. Both ends are included.
struct LiveInterval {
  /// Extends the interval to contain `other`.
  void add(LiveInterval other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }

  unsigned first = ~0u, last = 0;
};

enum class Figure {
  Allocs,
  AllocsInLoops,
  Copies,
  AliasChecks,
  PeakBytes,
  CarriedValues,
  ArenaBytes,
  // These count executions, also in callees.
  CopiedBytes,
  AllocatedBytes,
  AllocCalls,
  StackBytes,
};

/// The names that scripts use, in the order of `Figure`.
constexpr StringLiteral kFigureNames[] = {
    "allocs",          "allocs_in_loops", "copies",      "alias_checks",
    "peak_bytes",      "carried_values",  "arena_bytes", "copied_bytes",
    "allocated_bytes", "alloc_calls",     "stack_bytes"};
std::optional<Figure> parseFigure(StringRef name);

/// Marks an allocation or a function argument that is an arena.
constexpr StringLiteral kArenaAttrName = "hone.arena";

struct Measurement {
  static constexpr int64_t kUnknownAmount = -1;

  struct Contribution {
    Operation *op;
    /// Its share of the metric, or `kUnknownAmount`.
    int64_t amount;
  };

  int64_t value = 0;
  /// For the peak, the allocations that are alive at it.
  SmallVector<Contribution> contributions;
  /// Otherwise `value` is an upper bound.
  bool isExact = true;
  /// An op that makes `value` meaningless, and what is not known of it.
  Operation *unknownOp = nullptr;
  StringRef unknownCause;
};

/// The peak and the stack are the largest over the scopes; all other metrics
/// are sums. With `memorySpace`, only buffers in it count, and copies into it.
Measurement measure(Figure metric, const Targets &targets,
                    std::optional<Attribute> memorySpace = std::nullopt);

/// The heap allocations of one scope in program order.
struct MemoryProfile {
  struct Allocation {
    Operation *op;
    LiveInterval interval;
    std::optional<int64_t> bytes;
  };

  Operation *scope;
  /// The ops in program order.
  SmallVector<Operation *, 0> ops;
  SmallVector<Allocation, 0> allocations;
  /// The bytes of known size that are live at each op.
  SmallVector<int64_t, 0> liveBytes;
};

/// The profile of each scope of `targets`, with the allocations in `targets`.
SmallVector<MemoryProfile, 0>
getMemoryProfiles(const Targets &targets,
                  std::optional<Attribute> memorySpace = std::nullopt);

/// The `FindScopeFn` for measuring `metric` in the one target `root`.
Operation *findMetricScope(Figure metric, Operation *root);

} // namespace mlir::hone

#endif // HONE_ANALYSIS_METRICS_H
