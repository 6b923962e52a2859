//===- Workarounds.h - For defects of MLIR 22 -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_SUPPORT_WORKAROUNDS_H
#define HONE_LIB_SUPPORT_WORKAROUNDS_H

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/Remarks.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace mlir::hone {

/// MLIR 23 renames these two methods of `RegionSuccessor`.
inline bool leavesRegionOp(RegionSuccessor successor) {
  return successor.isParent();
}
inline ValueRange getInputs(RegionSuccessor successor) {
  return successor.getSuccessorInputs();
}

/// The values that may alias `operand` of an op without a bufferization model.
/// Upstream has this only in a `detail` namespace.
SmallVector<Value> getAliasesOfUnknownOp(OpOperand &operand);

/// Starts a remark that is emitted when it is destroyed. Upstream has its type
/// only in a `detail` namespace.
using InFlightRemark = remark::detail::InFlightRemark;

/// The parser of `cf.switch` rejects `%value#0` as an operand of the default
/// successor.
bool isParsableAsDefaultOperand(Value value);

/// Whether the custom form of the `cf.switch` `op` parses again.
bool isParsableSwitch(Operation *op);

/// Makes the default operands of the switch `op` those of a branch in a new
/// block.
void splitDefaultEdge(RewriterBase &rewriter, Operation *op);

/// Collects replacements, and then updates each handle once. Upstream scans a
/// handle for each op that it replaces, may repeat an op in it, and forgets a
/// value handle along with its last value.
class HandleUpdates {
public:
  explicit HandleUpdates(transform::TransformState &state) : state(state) {}

  /// Makes the handles to `from` hold `to`, or lose the entry if `to` is null.
  void replace(Operation *from, Operation *to);
  void replace(Value from, Value to);
  void commit() &&;

private:
  template <typename T>
  struct Replacements {
    /// By what a handle holds now, what is to take its place.
    DenseMap<T, T> current;
    DenseMap<T, SmallVector<T, 1>> originals;
  };

  transform::TransformState &state;
  Replacements<Operation *> ops;
  Replacements<Value> values;
};

/// Makes the interpreter call `apply` to run an entry point in `context`. It
/// has no hook for the start of a run, but applies only an entry point through
/// the model of `transform.named_sequence`, of which each context has its own.
void patchEntryPointModel(
    MLIRContext *context,
    decltype(transform::TransformOpInterface::Concept::apply) apply);

/// As `transform.foreach`, but it follows `HandleUpdates`. Upstream copies its
/// payload at the start, and would visit ops that were erased since.
/// `applyStep` applies each op of the body.
DiagnosedSilenceableFailure
applyForeach(Operation *op, transform::TransformRewriter &rewriter,
             transform::TransformResults &results,
             transform::TransformState &state,
             function_ref<DiagnosedSilenceableFailure(Operation *)> applyStep);
void patchForeachModel(
    MLIRContext *context,
    decltype(transform::TransformOpInterface::Concept::apply) apply);

} // namespace mlir::hone

#endif // HONE_LIB_SUPPORT_WORKAROUNDS_H
