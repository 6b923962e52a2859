//===- ArenaSharing.cpp - Which calls can share an arena ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PlanMemory/ArenaSharing.h"
#include "Analysis/ControlFlow/Kernels.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Support/GraphAlgorithms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

ArenaSharing::ArenaSharing(
    PlanningContext &context,
    const llvm::MapVector<Operation *, FunctionPlan> &plans)
    : context(context) {
  for (auto &[function, plan] : plans) {
    nodes[function];
    for (auto &[owner, frame] : plan.frames)
      for (const Slot &call : frame.calls)
        if (!findKernel(call.op))
          plannableCalls.insert(call.op);
  }
  analyzeCallGraph();
}

static bool mayRunConcurrently(Operation *op) {
  for (Operation *scope = getScope(op); (op = op->getParentOp()) != scope;)
    if (!isSequential(op))
      return true;
  return false;
}

void ArenaSharing::analyzeCallGraph() {
  FunctionGraph graph;
  auto getFunction = [&](unsigned index) { return nodes.begin()[index].first; };
  // The callers outside the target only matter to a global, which `main` gets
  // in place of an argument.
  bool needsAllCallers = context.options.storage == ArenaStorage::Global ||
                         context.options.storage == ArenaStorage::Argument;
  for (unsigned next = 0; next < nodes.size(); ++next)
    for (Operation *call : context.callSites.getDirectCalls(getFunction(next)))
      if (Operation *caller = getScope(call);
          needsAllCallers || nodes.contains(caller))
        graph.addCall(nodes.try_emplace(caller).first - nodes.begin(), next);
  graph.forEachSCCBottomUp(
      nodes.size(), [&](ArrayRef<unsigned> component, bool isRecursive) {
        for (unsigned index : component) {
          nodes.begin()[index].second = {component.front(), isRecursive};
          bottomUpFunctions.push_back(getFunction(index));
        }
      });
  if (!needsAllCallers)
    return;
  SmallVector<unsigned> worklist;
  auto markConcurrent = [&](unsigned index) {
    if (!std::exchange(nodes.begin()[index].second.isConcurrent, true))
      worklist.push_back(index);
  };
  for (unsigned index : llvm::seq<unsigned>(nodes.size())) {
    Operation *function = getFunction(index);
    auto calls = context.callSites.getCalls(function);
    if (!calls || !isa<func::FuncOp>(function) || isInDeviceCode(function) ||
        llvm::any_of(*calls, [](Operation *call) {
          return isAsynchronous(call) || mayRunConcurrently(call);
        }))
      markConcurrent(index);
  }
  while (!worklist.empty())
    llvm::for_each(graph.getCallees(worklist.pop_back_val()), markConcurrent);
}

bool ArenaSharing::isInRecursion(Operation *call, Operation *callee) {
  return nodes[getScope(call)].component == nodes[callee].component;
}

bool ArenaSharing::mayBeSharedByThreads(Attribute memorySpace,
                                        Operation *function) {
  if (!mayBeWorkgroupMemory(UnrankedMemRefType::get(
          IntegerType::get(function->getContext(), 8), memorySpace)))
    return false;
  std::optional<bool> &runsAsWorkgroup = nodes[function].runsAsWorkgroup;
  if (!runsAsWorkgroup)
    runsAsWorkgroup = mayRunAsWorkgroup(function) ||
                      context.effects.mayRunConvergentOp(function);
  return *runsAsWorkgroup;
}

bool ArenaSharing::canTakeArgument(FunctionOpInterface function) {
  auto calls = context.callSites.getCalls(function);
  return calls && isa<func::FuncOp>(function) &&
         llvm::all_of(*calls, llvm::IsaPred<func::CallOp>);
}

bool ArenaSharing::canUseCallerArena(FunctionOpInterface function,
                                     Attribute memorySpace) {
  if (isExternallyCallable(function) || nodes[function].isRecursive ||
      !context.targets.contains(function) || !canTakeArgument(function) ||
      mayBeSharedByThreads(memorySpace, function))
    return false;
  ArrayRef<Operation *> calls = context.callSites.getDirectCalls(function);
  return !calls.empty() && llvm::all_of(calls, [&](Operation *call) {
    return plannableCalls.contains(call) &&
           !mayBeSharedByThreads(memorySpace, getScope(call));
  });
}
