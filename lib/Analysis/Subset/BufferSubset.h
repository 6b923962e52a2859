//===- BufferSubset.h - Parts of buffers ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_SUBSET_BUFFERSUBSET_H
#define HONE_LIB_ANALYSIS_SUBSET_BUFFERSUBSET_H

#include "Analysis/Subset/Accesses.h"
#include "Analysis/Subset/LinearIndex.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlir::hone {

/// A part of a buffer, as a path of views from the whole. Subsets are uniqued:
/// equal pointers mean the same elements in the same order.
struct BufferSubset {
  enum Kind : uint8_t {
    FullBuffer,
    Slice,
    /// All elements of the parent in the same order, in another shape.
    Reshape,
    /// An unknown part of the parent.
    UnknownSubset,
  };
  struct Range {
    LinearIndex offset, size, stride;
  };

  Kind kind;
  /// Identifies the buffer.
  unsigned buffer;
  const BufferSubset *parent;
  unsigned depth;
  /// The latest `getPoint` of a value that the path depends on.
  unsigned point;
  ArrayRef<int64_t> shape;
  /// For a slice, one per dimension of the parent.
  ArrayRef<Range> ranges;

  const BufferSubset *stripReshape() const {
    return kind == Reshape ? parent : this;
  }
};

/// Makes subsets and compares them. All answers err towards overlap.
class BufferSubsetTable {
public:
  /// `getPoint` orders the index values that subsets depend on.
  explicit BufferSubsetTable(std::function<unsigned(Value)> getPoint = nullptr)
      : getPoint(std::move(getPoint)) {}

  const BufferSubset *getFullBuffer(unsigned buffer, Type type);
  const BufferSubset *getSlice(const BufferSubset *parent,
                               const SliceRanges &box);
  /// `slice` without some dimensions of size 1.
  const BufferSubset *getRankReduced(const BufferSubset *slice,
                                     ShapedType type);
  const BufferSubset *getReshape(const BufferSubset *parent, Type type);
  const BufferSubset *getUnknownSubset(const BufferSubset *parent);

  bool mayOverlap(const BufferSubset *lhs, const BufferSubset *rhs);
  bool contains(const BufferSubset *outer, const BufferSubset *inner);
  /// Whether the two are the same subset whenever they overlap, as rows are.
  static bool areSameOrDisjoint(const BufferSubset *lhs,
                                const BufferSubset *rhs);
  /// The smallest subset around `subset` that depends on nothing from `point`
  /// on.
  static const BufferSubset *getInvariantSuperset(const BufferSubset *subset,
                                                  unsigned point);

  LinearIndexTable &getIndices() { return indices; }

private:
  /// Bounds the cost of a comparison. Deeper views become parts.
  static constexpr unsigned kMaxDepth = 16;

  const BufferSubset *create(BufferSubset::Kind kind,
                             const BufferSubset *parent,
                             ArrayRef<int64_t> shape,
                             ArrayRef<BufferSubset::Range> ranges);
  const BufferSubset *getUnique(BufferSubset::Kind kind,
                                const BufferSubset *parent,
                                ArrayRef<int64_t> shape,
                                ArrayRef<BufferSubset::Range> ranges);
  bool areDisjoint(const BufferSubset::Range &lhs,
                   const BufferSubset::Range &rhs);

  std::function<unsigned(Value)> getPoint;
  LinearIndexTable indices;
  llvm::BumpPtrAllocator allocator;
  DenseMap<ArrayRef<int64_t>, const BufferSubset *> uniqued;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_SUBSET_BUFFERSUBSET_H
