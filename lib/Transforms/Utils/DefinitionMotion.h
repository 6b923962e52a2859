//===- DefinitionMotion.h - Moves pure producers up -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_UTILS_DEFINITIONMOTION_H
#define HONE_LIB_TRANSFORMS_UTILS_DEFINITIONMOTION_H

#include "Analysis/Semantics/TransitiveEffects.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::hone {

/// The ops that must move for some values to be available at a point.
class DefinitionMotion {
public:
  /// Plans the motion of `values` before `point`. Gives up after looking at
  /// `maxOps` ops, so that a caller that plans often stays linear.
  DefinitionMotion(ValueRange values, Operation *point,
                   IncrementalDominanceInfo &order, Guards &guards,
                   unsigned maxOps = ~0u);

  /// The op that rules the motion out, or null.
  Operation *getBlocker() const { return blocker; }
  /// What is wrong with the blocking op, as the end of a sentence about it.
  StringRef getCause() const { return cause; }

  /// The ops to move, each after those that it uses.
  ArrayRef<Operation *> getOps() const { return ops; }
  void apply(RewriterBase &rewriter);

private:
  StringRef checkMovable(Operation *op);

  Operation *point;
  IncrementalDominanceInfo &order;
  Guards &guards;
  SmallVector<Operation *> ops;
  Operation *blocker = nullptr;
  StringRef cause;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_UTILS_DEFINITIONMOTION_H
