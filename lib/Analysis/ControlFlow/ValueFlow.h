//===- ValueFlow.h - Which operands reach which values ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_VALUEFLOW_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_VALUEFLOW_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::hone {

/// At run time, `to` may be the value of `from`, or a view of it.
struct FlowEdge {
  enum Kind : uint8_t {
    /// A branch, or the entry to or exit from a region.
    Control,
    /// One of the two operands of a select.
    Select,
    /// The source of a view-like op.
    View,
  };
  OpOperand *from;
  Value to;
  Kind kind;
};

/// The operand that `value` is a view of, or null.
OpOperand *getViewSource(Value value);

/// The value that `value` is a view of, however indirectly, or `value` itself.
Value skipViews(Value value);

/// Reports the edges that `op` makes. A region-branch op also reports those of
/// the terminators in its regions.
///
/// An operand with no edge is a plain use. A value with no edge is made by its
/// op in a way that only the op knows: it is not thereby fresh. That holds for
/// the results of parallel loops.
void forEachFlowEdge(Operation *op, function_ref<void(FlowEdge)> callback);

/// The flow edges of one scope, by the value that they lead to. It describes
/// the IR as it was when it was built.
class ValueFlow {
public:
  /// Keeps the edges into values whose type `isTracked` accepts.
  ValueFlow(Operation *scope, function_ref<bool(Type)> isTracked);

  ArrayRef<FlowEdge> getEdges() const { return edges; }
  ArrayRef<FlowEdge> getIncoming(Value value) const;

  /// Whether `value` has edges, and can come from nowhere else. A block
  /// argument can, when a predecessor produces it or is no known branch.
  bool isForwarded(Value value) const;

private:
  struct Incoming {
    unsigned begin = 0, size = 0;
  };
  SmallVector<FlowEdge, 0> edges;
  DenseMap<Value, Incoming> incoming;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_VALUEFLOW_H
