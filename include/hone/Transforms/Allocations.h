//===- Allocations.h - Fewer and shorter allocations ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_ALLOCATIONS_H
#define HONE_TRANSFORMS_ALLOCATIONS_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Erases the allocations in `targets` that nothing reads, with what writes
/// them. `remainingOps` receives the other allocations.
LogicalResult dropDeadBuffers(Rewriter &rewriter, const Targets &targets,
                              Report &report,
                              SmallVectorImpl<Operation *> &remainingOps);

/// Moves allocations, and what fills them, down to their first use. `moved`
/// receives those that moved.
LogicalResult sinkAllocations(Rewriter &rewriter, const Targets &targets,
                              Report &report,
                              SmallVectorImpl<Operation *> &moved);

/// Moves allocations out of the sequential loops in `targets`. `hoisted`
/// receives those that moved.
LogicalResult hoistAllocations(Rewriter &rewriter, const Targets &targets,
                               Report &report,
                               SmallVectorImpl<Operation *> &hoisted);

/// Gives loops that yield a fresh buffer two alternating buffers. `created`
/// receives the allocations before the loops.
LogicalResult swapLoopBuffers(Rewriter &rewriter, const Targets &targets,
                              Report &report,
                              SmallVectorImpl<Operation *> &created);

enum class ArenaStorage { Heap, Stack, Argument, Global, Workgroup };

/// The names that scripts use, in the order of `ArenaStorage`.
constexpr StringLiteral kArenaStorageNames[] = {"heap", "stack", "argument",
                                                "global", "workgroup"};

/// The storage that the options `storage` and `as_argument` select. `name` is
/// empty if the former is not given.
FailureOr<ArenaStorage>
parseArenaStorage(StringRef name, bool asArgument,
                  function_ref<InFlightDiagnostic()> emitError);

struct PlanMemoryOptions {
  ArenaStorage storage = ArenaStorage::Heap;
  /// The arena of a function goes on the stack if it has at most this many
  /// bytes, unless `storage` is `Workgroup`.
  int64_t stackLimit = -1;
  /// The most bytes that an arena may have.
  std::optional<int64_t> capacity;
  /// The only memory space to plan; the integer 0 is the default space. Null
  /// selects all spaces.
  Attribute memorySpace;
};

/// Packs the temporaries in `targets` into one arena per call graph and memory
/// space. `arenas` receives the ops that allocate them, or take them as
/// arguments.
LogicalResult planMemory(Rewriter &rewriter, const Targets &targets,
                         const PlanMemoryOptions &options, Report &report,
                         SmallVectorImpl<Operation *> &arenas);

struct PromoteToStackOptions {
  int64_t maxBufferBytes = 64 << 10;
  /// For a function together with those that it calls.
  int64_t maxFrameBytes = 256 << 10;
};

/// Moves the small temporaries in `targets` to the stack. `allocas` receives
/// the new allocations.
LogicalResult promoteToStack(Rewriter &rewriter, const Targets &targets,
                             const PromoteToStackOptions &options,
                             Report &report,
                             SmallVectorImpl<Operation *> &allocas);

/// Tells LLVM which buffers of the functions in `targets` are distinct. Always
/// succeeds.
LogicalResult assumeDistinctBuffers(Rewriter &rewriter, const Targets &targets,
                                    Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_ALLOCATIONS_H
