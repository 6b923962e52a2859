//===- RegionSemantics.h - How an op runs its regions -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_REGIONSEMANTICS_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_REGIONSEMANTICS_H

// Every analysis classifies region ops through this file, which alone names ops
// of the SCF and Affine dialects. Those names are fast paths, or state what no
// interface of MLIR can.

#include "mlir/IR/Operation.h"

namespace mlir::hone {

enum class ControlFlowKind {
  /// May run its regions any number of times, at once or later.
  Unknown,
  /// Runs at most one region, once, which yields the results.
  Conditional,
  /// Runs one region repeatedly. Its trailing operands are the inits of the
  /// iter_args, which become its results.
  ForLoop,
  /// As `scf.while`.
  WhileLoop,
  ParallelLoop,
};

ControlFlowKind getControlFlowKind(Operation *op);

/// Whether `op` runs its regions in the thread that runs `op`, one at a time.
inline bool isSequential(Operation *op) {
  ControlFlowKind kind = getControlFlowKind(op);
  return kind != ControlFlowKind::Unknown &&
         kind != ControlFlowKind::ParallelLoop;
}

/// Whether the regions of `op` may run more than once each time that it runs.
bool mayRepeatRegions(Operation *op);

/// Whether `op` is a conditional with several regions of one block each.
bool isMultiwayConditional(Operation *op);

/// Whether the conditional `op` may run none of its regions.
bool maySkipRegions(Operation *op);

/// A flag, and the value that it has whenever `block` runs, if the block is a
/// region of an if.
std::optional<std::pair<Value, bool>> getEntryCondition(Block *block);

/// Whether `loop` may have no iteration.
bool mayHaveZeroTripCount(Operation *loop);

/// Whether `op` is a parallel loop whose threads insert into shared outputs.
bool hasSharedOutputs(Operation *op);

/// The init of `value` if that is the argument of a shared output; else null.
OpOperand *getSharedOutputInit(Value value);

/// Whether `op` runs at most once each time that `value` is defined.
bool executesAtMostOnce(Operation *op, Value value);

/// For a result of a for loop or of a loop with shared outputs, its iter_arg.
BlockArgument getTiedIterArg(OpResult result);

/// A result of a parallel loop that combines a value from each iteration.
struct Reduction {
  OpResult result;
  OpOperand *init, *contribution;
  /// Takes two values, and yields their combination.
  Block *combiner;
};

/// The reductions of `op`, if it is such a loop.
SmallVector<Reduction, 0> getReductions(Operation *op);

/// The reduction whose init, contribution or combination `use` is.
std::optional<Reduction> findReduction(OpOperand &use);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_REGIONSEMANTICS_H
