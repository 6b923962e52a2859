//===- SubsetIndex.h - Finds overlapping subsets ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_SUBSET_SUBSETINDEX_H
#define HONE_LIB_ANALYSIS_SUBSET_SUBSETINDEX_H

#include "Analysis/Subset/BufferSubset.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::hone {

/// A set of entries, each at a subset of one buffer. A search takes time in
/// proportion to the entries that it cannot rule out by constant offsets.
class SubsetIndex {
public:
  enum Action { Keep, Erase, Stop };
  using VisitFn = function_ref<Action(unsigned entry)>;

  SubsetIndex();
  SubsetIndex(SubsetIndex &&);
  SubsetIndex &operator=(SubsetIndex &&);
  ~SubsetIndex();

  void insert(const BufferSubset *subset, unsigned entry) {
    recent.push_back({subset, entry});
  }
  /// Visits each entry that may overlap `subset`, and some others.
  void visitOverlapping(const BufferSubset *subset, VisitFn visit);

private:
  class Tree;

  /// Most sets stay so small that a scan is fastest.
  SmallVector<std::pair<const BufferSubset *, unsigned>, 2> recent;
  std::unique_ptr<Tree> tree;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_SUBSET_SUBSETINDEX_H
