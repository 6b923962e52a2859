//===- ArenaSharing.h - Which calls can share an arena ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_PLANMEMORY_ARENASHARING_H
#define HONE_LIB_TRANSFORMS_PLANMEMORY_ARENASHARING_H

#include "Transforms/PlanMemory/MemoryPlan.h"

namespace mlir::hone::planning {

/// What the call graph allows the arenas of some functions.
class ArenaSharing {
public:
  ArenaSharing(PlanningContext &context,
               const llvm::MapVector<Operation *, FunctionPlan> &plans);

  /// Includes functions without a plan.
  ArrayRef<Operation *> getBottomUpOrder() const { return bottomUpFunctions; }

  bool isRecursive(Operation *function) { return nodes[function].isRecursive; }
  /// Whether `callee` may lead to `call` again.
  bool isInRecursion(Operation *call, Operation *callee);
  /// Whether two activations of `function` may exist at once.
  bool needsReentrancy(Operation *function) {
    return isRecursive(function) || nodes[function].isConcurrent;
  }

  /// Whether `call` can have a slot in an arena of its function.
  bool isPlannable(Operation *call) const {
    return plannableCalls.contains(call);
  }
  /// Threads need a barrier before they reuse bytes, and a call has none.
  bool mayBeSharedByThreads(Attribute memorySpace, Operation *function);
  bool canTakeArgument(FunctionOpInterface function);
  /// Whether `function` may take an arena although the options do not ask for
  /// it.
  bool canUseCallerArena(FunctionOpInterface function, Attribute memorySpace);

private:
  /// A function with a plan, or one that may lead to a call of such a function.
  struct Node {
    unsigned component = 0;
    bool isRecursive = false;
    /// Two activations may overlap in time, apart from recursion.
    bool isConcurrent = false;
    std::optional<bool> runsAsWorkgroup = std::nullopt;
  };

  void analyzeCallGraph();

  PlanningContext &context;
  llvm::MapVector<Operation *, Node> nodes;
  SmallVector<Operation *> bottomUpFunctions;
  DenseSet<Operation *> plannableCalls;
};

} // namespace mlir::hone::planning

#endif // HONE_LIB_TRANSFORMS_PLANMEMORY_ARENASHARING_H
