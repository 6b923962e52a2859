//===- NearestAliases.h - Few comparisons for many aliases ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_DEALLOCATION_NEARESTALIASES_H
#define HONE_LIB_TRANSFORMS_DEALLOCATION_NEARESTALIASES_H

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/ControlFlow/ProgramOrder.h"
#include "llvm/ADT/IntEqClasses.h"

namespace mlir::hone {

/// Serves the components that have too many pairs of may-aliases to list. If
/// two base buffers hold one buffer, so do all on some path of flow edges
/// between them. A dealloc thus only needs to compare with the first live one
/// on each path.
///
/// Such a path must not lead through an earlier iteration. So back edges are
/// left out, and a hub for each loop links its iter_args and the values that
/// enter it.
///
/// Queries come in program order. Base buffers that are dead for good merge
/// with their dead neighbors, so that no search passes them one by one.
class NearestAliases {
public:
  explicit NearestAliases(const BufferAnalysis &analysis);

  ProgramIndex getIndex(DeallocPoint point) const;
  /// Moves on to `index`.
  void advance(ProgramIndex index);
  /// Keeps `base` from being merged up to `index`.
  void extend(BaseId base, ProgramIndex index);
  /// Merges `base` now, if it is dead once the current op has run.
  void kill(BaseId base);
  /// The first base buffers that `isLive` accepts on the paths from `bases`.
  /// None if there are more than `maxCount`.
  std::optional<SmallVector<unsigned, 0>>
  find(ArrayRef<unsigned> bases, function_ref<bool(BaseId)> isLive,
       size_t maxCount);

private:
  /// A base buffer, or past those, a hub. Hubs count as merged.
  struct Node {
    ProgramIndex definition = 0, last = 0;
    bool isMerged = false;
    unsigned visit = 0;
    /// Of a merged class, its leader has all.
    SmallVector<unsigned, 2> neighbors;
  };

  void addEdges(BaseId base);
  void addEdge(unsigned lhs, unsigned rhs);
  unsigned getHub(const void *loopOrCall, ComponentId component);
  void merge(unsigned node);

  const BufferAnalysis &analysis;
  ProgramOrder order;
  SmallVector<Node, 0> nodes;
  DenseMap<std::pair<const void *, ComponentId>, unsigned> hubs;
  llvm::IntEqClasses classes;
  /// Base buffers by their `last` when they were added.
  std::multimap<ProgramIndex, unsigned> unmerged;
  ProgramIndex current = 0;
  unsigned visitCount = 0;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_DEALLOCATION_NEARESTALIASES_H
