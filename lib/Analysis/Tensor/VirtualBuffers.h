//===- VirtualBuffers.h - Buffers, and which may be the same ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_VIRTUALBUFFERS_H
#define HONE_LIB_ANALYSIS_TENSOR_VIRTUALBUFFERS_H

#include "Analysis/ControlFlow/ProgramOrder.h"
#include "Analysis/Subset/BufferSubset.h"
#include "Analysis/Subset/SubsetIndex.h"
#include "Analysis/Tensor/TensorUseDefGraph.h"

#include <deque>

namespace mlir::hone {

/// The buffers that tensors are planned to live in. Each tensor has one exact
/// subset in one virtual buffer. A tensor that may be one of several, such as
/// the result of a conditional, gets a virtual buffer of its own, linked to the
/// subsets that it may be.
class VirtualBuffers {
public:
  /// `here`, in this virtual buffer, may overlap `there`. Links are symmetric,
  /// and closed: no query follows more than one.
  struct MayAliasEdge {
    const BufferSubset *here, *there;
  };

  struct VirtualBuffer {
    const BufferSubset *whole;
    /// When the oldest buffer that it may be is made, and when its last tensor
    /// is last used.
    ProgramIndex start, end;
    /// When its earliest tensor is defined.
    ProgramIndex firstDefinition = ~0u;
    /// The op that makes it read-only, if any.
    Operation *readOnlySource = nullptr;
    /// It has too many links to track, so nothing may write to it, and it may
    /// be any buffer.
    bool isSaturated = false;
    bool mayBeWritten = false;
    /// Its links matter even when its tensors are dead.
    bool isAlwaysLive = false;
    /// Its position, for an argument.
    std::optional<unsigned> argument = std::nullopt;
    /// It is memory that other ops can access.
    bool aliasesMemRef = false;
    /// Such ops may also run after the scope.
    bool isShared = false;
    /// Its tensors, and the uses that occupy it. Both may hold dead entries.
    SubsetIndex nodes = {}, activeUses = {};
    SmallVector<MayAliasEdge, 0> links = {};

    bool isWritable() const { return !readOnlySource && !isSaturated; }
    bool isAliveAfter(ProgramIndex point) const {
      return isAlwaysLive || end > point;
    }
  };

  /// What a new virtual buffer inherits from the subsets that it may be.
  struct AliasInfo {
    SmallVector<const BufferSubset *, 4> subsets;
    ProgramIndex start = ~0u;
    Operation *readOnlySource = nullptr;
    bool isSaturated = false;
  };

  explicit VirtualBuffers(BufferSubsetTable &subsets) : subsets(subsets) {}

  /// Adds a virtual buffer and returns the whole of it.
  const BufferSubset *add(Type type, ProgramIndex start);

  VirtualBuffer &operator[](const BufferSubset *subset) {
    return buffers[subset->buffer];
  }

  /// `subset`, and the subsets of live virtual buffers that it may overlap.
  SmallVector<const BufferSubset *, 4> getAliases(const BufferSubset *subset);

  /// Adds `subset` to `sources`, but for virtual buffers that do not outlive
  /// `point`.
  void collect(AliasInfo &sources, const BufferSubset *subset,
               ProgramIndex point);
  void mergeAliasInfo(const BufferSubset *target, const AliasInfo &sources);
  void link(const BufferSubset *lhs, const BufferSubset *rhs);

  /// Reports pairs of positions in `group` whose subsets may overlap, or
  /// saturates their virtual buffers if there are too many.
  void forEachOverlap(ArrayRef<const BufferSubset *> group,
                      function_ref<void(unsigned, unsigned)> callback);

  void markWritten(const BufferSubset *subset);

  /// How far the analysis has come. Earlier live ranges may be dropped.
  ProgramIndex currentPoint = 0;

  static constexpr unsigned kMaxAliasEdges = 64;

private:
  BufferSubsetTable &subsets;
  std::deque<VirtualBuffer> buffers;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_VIRTUALBUFFERS_H
