//===- ProgramOrder.h - Ops in the order that they run ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_PROGRAMORDER_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_PROGRAMORDER_H

#include "Analysis/ControlFlow/RegionSemantics.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::hone {

/// An index into a program order.
using ProgramIndex = unsigned;

/// Numbers the ops of interest in a root op so that definitions precede their
/// uses, and so that each loop is an interval, whether it is an op or a cycle
/// of blocks. Unreachable blocks are left out.
class ProgramOrder {
public:
  struct Step {
    enum Kind : uint8_t { BlockBegin, Op, OpEnd };
    Kind kind;
    /// The op, or the parent of the block. Null for the first step.
    Operation *op;
    /// The `Op` step of `op`.
    ProgramIndex begin;
    /// The `OpEnd` of an op with steps inside; else the step itself.
    ProgramIndex end;
    unsigned block;
    /// The innermost loop around the step.
    unsigned loop = 0;
  };

  /// Loop 0 is the whole program order, and does not repeat.
  struct Loop {
    ProgramIndex start, end;
    /// The start of the innermost parallel loop, this one included; or 0.
    ProgramIndex parallelStart = 0;
    unsigned parent = 0;
    bool isCFGLoop = false;
  };

  /// Numbers `root`, the ops that `shouldNumberOp` accepts, and those around
  /// them. Nested functions and modules are not entered.
  ProgramOrder(Operation *root, function_ref<bool(Operation *)> shouldNumberOp);

  Operation *getRoot() const { return steps[1].op; }
  ProgramIndex size() const { return steps.size(); }
  const Step &operator[](ProgramIndex point) const { return steps[point]; }
  ArrayRef<Loop> getLoops() const { return loops; }
  const Loop &getLoopAt(ProgramIndex point) const {
    return loops[steps[point].loop];
  }
  /// The block that holds the step or that begins there; null outside the root.
  Block *getBlock(ProgramIndex point) const {
    return blocks[steps[point].block].block;
  }

  /// When `block` begins; 0 if it is not part of the program order.
  ProgramIndex getStart(Block *block) const { return startOf.lookup(block); }

  /// The last step of `op`; 0 if it is not part of the program order.
  ProgramIndex findEnd(Operation *op) const;

  /// The outermost loop around `point` that starts after `definition`. What
  /// happens at `point` may repeat that often on one value defined there.
  const Loop *getOutermostLoopAfter(ProgramIndex point,
                                    ProgramIndex definition) const;

  /// Whether control may get from `from` to the later step `to` without
  /// passing `definition`.
  bool mayReach(ProgramIndex from, ProgramIndex to,
                ProgramIndex definition) const;

  /// Given that `mayReach` is false, a step before which it stays false.
  ProgramIndex skipUnreachable(ProgramIndex from, ProgramIndex to,
                               ProgramIndex definition) const;
  /// Whether the program order leaves out a block because nothing reaches it.
  bool hasUnreachableBlocks() const { return skippedBlocks; }

private:
  struct BlockInfo {
    Block *block;
    ProgramIndex start, end, regionEnd;
    /// The step of the parent op.
    ProgramIndex parent;
    /// Whether no other region of the parent runs after this one.
    bool isExclusive;
  };

  void addOp(Operation *op, unsigned block,
             function_ref<bool(Operation *)> shouldNumberOp);
  void addRegion(Region &region, ProgramIndex parent,
                 function_ref<bool(Operation *)> shouldNumberOp);
  void addCFGLoops(ArrayRef<unsigned> regionBlocks);
  void nestLoops();
  bool mayReachBlock(const BlockInfo &from, ProgramIndex to,
                     ProgramIndex definition) const;

  SmallVector<Step, 0> steps;
  SmallVector<BlockInfo, 0> blocks;
  SmallVector<Loop, 0> loops;
  DenseMap<Block *, ProgramIndex> startOf;
  /// Built when first needed.
  mutable DenseMap<Operation *, ProgramIndex> endOf;
  bool skippedBlocks = false;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_PROGRAMORDER_H
