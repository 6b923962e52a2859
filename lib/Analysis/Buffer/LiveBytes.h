//===- LiveBytes.h - Heap bytes at each program point -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_LIVEBYTES_H
#define HONE_LIB_ANALYSIS_BUFFER_LIVEBYTES_H

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/Buffer/BufferLiveIntervals.h"

namespace mlir::hone {

/// The result of an allocation, or of a call that may allocate it.
struct HeapBuffer {
  Value value;
  LiveInterval interval;
  /// The size or a constant bound on it.
  std::optional<int64_t> bytes;
};

SmallVector<HeapBuffer, 0> getHeapBuffers(const BufferAnalysis &analysis,
                                          const BufferLiveIntervals &intervals);

/// Sums the bytes that are live at each point of a range.
class LiveBytes {
public:
  explicit LiveBytes(LiveInterval range)
      : range(range), changes(range.last - range.first + 2) {}

  /// Ignores the points outside the range. `bytes` may be negative.
  void add(LiveInterval interval, int64_t bytes);

  /// Element 0 is for the first point of the range. Sums saturate.
  SmallVector<int64_t, 0> computeSums() const;

private:
  LiveInterval range;
  /// Unsigned sums wrap, and the ends of the intervals undo that.
  SmallVector<uint64_t, 0> changes;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_LIVEBYTES_H
