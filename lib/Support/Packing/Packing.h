//===- Packing.h - Offsets of buffers in an arena ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_SUPPORT_PACKING_PACKING_H
#define HONE_LIB_SUPPORT_PACKING_PACKING_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>

namespace mlir::hone {

struct PackedBuffer {
  /// The inclusive live interval. Points may be sparse.
  unsigned first, last;
  /// `bytes` is from 0 to 2^40, and `alignment` is a power of two.
  int64_t bytes, alignment;
  int64_t offset = 0;
};

/// The most bytes that are live at one point, and the first such point.
struct LivePeak {
  int64_t bytes;
  unsigned point;
};

LivePeak computeLivePeak(llvm::ArrayRef<PackedBuffer> buffers);

/// Sets aligned offsets so that buffers whose live intervals intersect do not
/// overlap, and returns the arena size. Takes near-linear time.
int64_t assignOffsets(llvm::MutableArrayRef<PackedBuffer> buffers);

enum class SearchResult {
  Fits,
  /// It is proven that no assignment is within the capacity.
  Infeasible,
  StepLimitReached
};

/// Like `assignOffsets`, but searches until the arena size is at most
/// `capacity`. Effort is bounded in steps, so the result is deterministic. The
/// offsets are valid whatever the result, but exceed `capacity` unless it is
/// `Fits`.
SearchResult assignOffsetsWithin(llvm::MutableArrayRef<PackedBuffer> buffers,
                                 int64_t capacity);

} // namespace mlir::hone

#endif // HONE_LIB_SUPPORT_PACKING_PACKING_H
