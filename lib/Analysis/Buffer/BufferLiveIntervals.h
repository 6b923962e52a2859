//===- BufferLiveIntervals.h - When allocations are in use ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_BUFFERLIVEINTERVALS_H
#define HONE_LIB_ANALYSIS_BUFFER_BUFFERLIVEINTERVALS_H

#include "Analysis/Buffer/BufferUses.h"
#include "Analysis/ControlFlow/ProgramOrder.h"
#include "hone/Analysis/Metrics.h"

namespace mlir::hone {

/// Gives each base buffer the interval of the program order in which its
/// allocation is used.
class BufferLiveIntervals {
public:
  /// With `extendToDealloc`, a live interval lasts until the buffer is freed,
  /// or to the end.
  BufferLiveIntervals(const BufferOrigins &origins, const BufferUses &uses,
                      bool extendToDealloc);

  const ProgramOrder &getOrder() const { return order; }

  /// The live interval of `op` and the ops in it.
  LiveInterval getInterval(Operation *op) const;

  /// Covers the uses of `base` and of all base buffers that it flows into.
  LiveInterval getInterval(BaseId base) const { return baseIntervals[base]; }

  /// Whether the buffer of the origin `base` may still be in use when its op
  /// runs again.
  bool isLiveAcrossIterations(BaseId base) const;

private:
  LiveInterval getOwnInterval(BaseId base, const BufferUses &uses,
                              bool extendToDealloc) const;

  LiveInterval extendToBarrier(LiveInterval interval, Block *block);

  const BufferOrigins &origins;
  /// By block, the indices of the barriers directly in it.
  DenseMap<Block *, SmallVector<unsigned, 0>> barriers;
  /// Caches `hasSequentialSemantics`.
  DenseMap<Operation *, bool> sequentialKernels;
  ProgramOrder order;
  SmallVector<LiveInterval, 0> baseIntervals;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_BUFFERLIVEINTERVALS_H
