//===- GraphAlgorithms.h - Equal nodes of a cyclic graph --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_SUPPORT_GRAPHALGORITHMS_H
#define HONE_LIB_SUPPORT_GRAPHALGORITHMS_H

#include "mlir/IR/Operation.h"
#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::hone {

/// A graph on `0..size()-1` with ordered edges, built one node after another.
class IndexGraph {
public:
  /// Adds an edge from the node that `finishNode` will add next.
  void addEdge(unsigned to) { targets.push_back(to); }
  void finishNode() { starts.push_back(targets.size()); }

  unsigned size() const { return starts.size() - 1; }
  ArrayRef<unsigned> operator[](unsigned node) const {
    return ArrayRef(targets).slice(starts[node],
                                   starts[node + 1] - starts[node]);
  }

private:
  SmallVector<unsigned> starts = {0}, targets;
};

/// Reports the strongly connected components of the graph on `0..numNodes-1`,
/// each after all that it has edges to. Does not recurse.
void forEachSCC(unsigned numNodes,
                function_ref<ArrayRef<unsigned>(unsigned)> getSuccessors,
                function_ref<void(ArrayRef<unsigned>)> callback);

/// Splits the classes in `classOf` as little as it takes for the i-th edges of
/// the nodes of a class to lead to one class. Classes are numbered densely from
/// zero, before and after. Returns their number. Takes O(e log n) time.
unsigned refinePartition(const IndexGraph &graph,
                         MutableArrayRef<unsigned> classOf);

/// Takes each node with edges for a phi of the nodes that they lead to. Maps
/// each node to the one node whose value it always has, or to itself. A node is
/// mapped to another only if `canReplace` agrees.
SmallVector<unsigned>
resolvePhis(const IndexGraph &graph,
            function_ref<bool(unsigned phi, unsigned value)> canReplace);

/// Compares ops by all but their locations, operand values, successor blocks
/// and the contents of their regions.
struct OpStructureInfo : DenseMapInfo<Operation *> {
  static unsigned getHashValue(const Operation *op);
  static bool isEqual(const Operation *lhs, const Operation *rhs);
};

/// The calls between the functions `0..size()-1`, for bottom-up summaries.
class FunctionGraph {
public:
  void addCall(unsigned caller, unsigned callee);
  ArrayRef<unsigned> getCallees(unsigned caller) const {
    return callees[caller];
  }

  /// Reports each strongly connected component of the first `size` functions
  /// after those that it calls.
  void forEachSCCBottomUp(
      unsigned size,
      function_ref<void(ArrayRef<unsigned> component, bool isRecursive)>
          callback);

  /// Calls `update` on each function of `component`, and again on those whose
  /// callee it reports as changed, until none is.
  void iterateToFixedPoint(ArrayRef<unsigned> component,
                           function_ref<bool(unsigned)> update) const;

private:
  SmallVector<SmallVector<unsigned, 2>, 0> callees;
};

} // namespace mlir::hone

#endif // HONE_LIB_SUPPORT_GRAPHALGORITHMS_H
