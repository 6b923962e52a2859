//===- BufferAliasAnalysis.h - Live buffers that may alias ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_BUFFERALIASANALYSIS_H
#define HONE_LIB_ANALYSIS_BUFFER_BUFFERALIASANALYSIS_H

#include "Analysis/Buffer/BufferLiveness.h"
#include "mlir/Analysis/AliasAnalysis.h"
#include "llvm/ADT/MapVector.h"

#include <queue>

namespace mlir::hone {

/// Finds the pairs of base buffers that may hold one heap buffer while both are
/// live.
///
/// Unlike sets of origins, this tells the iterations of a loop apart: the
/// buffers that a loop swaps or replaces have the same origins, and yet always
/// differ.
class BufferAliasAnalysis {
public:
  /// A component is given up when a base buffer may share with this many that
  /// are live at its definition, since the number of pairs grows with the
  /// square.
  static constexpr unsigned kMaxMayAliases = 32;

  /// `later` is a phi. `earlier` is live at its definition, or defined
  /// there.
  struct Pair {
    BaseId later, earlier;
  };

  BufferAliasAnalysis(const BufferOrigins &origins,
                      const BufferLiveness &liveness);

  /// Holds where both base buffers are live, and only speaks of heap buffers.
  AliasResult::Kind get(BaseId lhs, BaseId rhs) const;

  /// The base buffers for which `get` is not `NoAlias`, unless the component
  /// is saturated.
  ArrayRef<unsigned> getMayAliases(BaseId base) const {
    return mayAliases[base];
  }
  bool isSaturated(BaseId base) const {
    return saturated[origins[base].component];
  }

  /// The pair of two may-aliases.
  Pair getPair(BaseId lhs, BaseId rhs) const {
    return pairs[indexOf.at(std::minmax(lhs, rhs))];
  }

  /// The base buffers that `pair` stands for when `later` takes its input
  /// `index`.
  std::pair<unsigned, unsigned> getInputs(Pair pair, unsigned index) const;

private:
  void add(BaseId later, BaseId earlier);
  void propagateAlias(BaseId base, BaseId mayAlias);
  SmallVector<BufferOrigins::Output> getOutputsLiveWith(BaseId base,
                                                        BaseId mayAlias);
  void computeMustAliasPairs();

  const BufferOrigins &origins;
  const BufferLiveness &liveness;
  SmallVector<Pair, 0> pairs;
  /// Early base buffers go first, so that a saturated component shows before it
  /// is explored.
  std::priority_queue<std::pair<unsigned, unsigned>,
                      std::vector<std::pair<unsigned, unsigned>>,
                      std::greater<>>
      pending;
  DenseMap<std::pair<unsigned, unsigned>, unsigned> indexOf;
  SmallVector<SmallVector<unsigned, 0>, 0> mayAliases;
  SmallVector<unsigned> earlierAliasCounts;
  /// The phis that a base buffer is given to, by site and input index.
  DenseMap<std::tuple<unsigned, void *, unsigned>, SmallVector<unsigned, 1>>
      phiUsers;
  /// For a base buffer with many outputs, those that are passed by or in each
  /// op.
  DenseMap<unsigned,
           DenseMap<Operation *, SmallVector<BufferOrigins::Output, 1>>>
      outputsByOp;
  BitVector saturated, mayDiffer;
};

/// The analyses of the buffers of one scope. Any edit makes them stale.
struct BufferAnalysis {
  BufferAnalysis(Operation *scope, const BufferFunctionSummaries &calls)
      : calls(calls), origins(scope, calls), uses(origins, calls),
        liveness(origins, uses), aliasing(origins, liveness) {}
  BufferAnalysis(const BufferAnalysis &) = delete;

  /// Whether two buffers of the scope are one allocation where both exist.
  AliasResult::Kind compare(Value lhs, Value rhs) const;

  const BufferFunctionSummaries &calls;
  BufferOrigins origins;
  BufferUses uses;
  BufferLiveness liveness;
  BufferAliasAnalysis aliasing;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_BUFFERALIASANALYSIS_H
