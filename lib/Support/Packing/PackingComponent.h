//===- PackingComponent.h - Packing of one component ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_SUPPORT_PACKING_PACKINGCOMPONENT_H
#define HONE_LIB_SUPPORT_PACKING_PACKINGCOMPONENT_H

#include "Support/Packing/Packing.h"

namespace mlir::hone::packing {

/// A connected component of the interference graph, without empty buffers.
/// `first` and `last` are indices of sections, which are the maximal sets of
/// buffers that are live together, numbered from 0 in time order. The buffers
/// are sorted by ascending `first`, then by descending `last`.
using Component = llvm::MutableArrayRef<PackedBuffer>;

inline unsigned countSections(Component buffers) {
  return buffers.back().first + 1;
}

inline int64_t alignOffset(int64_t offset, int64_t alignment) {
  return (offset + alignment - 1) & -alignment;
}

int64_t computeArenaSize(llvm::ArrayRef<PackedBuffer> buffers);

/// Sets the offsets of the best heuristic, or of the first whose arena size is
/// at most `targetBytes`.
void packWithHeuristics(Component buffers, int64_t targetBytes);

/// Sets the offsets only if the result is `Fits`. Subtracts the steps that it
/// takes from `remainingSteps`.
SearchResult packWithSearch(Component buffers, int64_t capacity,
                            int64_t &remainingSteps);

} // namespace mlir::hone::packing

#endif // HONE_LIB_SUPPORT_PACKING_PACKINGCOMPONENT_H
