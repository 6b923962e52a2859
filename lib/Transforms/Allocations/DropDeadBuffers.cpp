//===- DropDeadBuffers.cpp - Buffers that nothing reads -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/OpSemantics.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "hone/Transforms/Allocations.h"
#include "hone/Transforms/DropDeadLoopCycles.h"

using namespace mlir;
using namespace mlir::hone;

static bool onlyWritesOrFrees(const BufferUsers &buffer, Operation *user) {
  return isa<memref::DeallocOp>(user) ||
         buffer.onlyWrites(user, [](Value) { return true; });
}

/// Returns the scopes in `targets` that lost a buffer. `remainingOps` receives
/// the allocations that stay in other scopes.
static SetVector<Operation *>
eraseUnread(Rewriter &rewriter, const Targets &targets, Report &report,
            SmallVectorImpl<Operation *> &remainingOps) {
  SetVector<Operation *> changed;
  SmallVector<Operation *> allocations = findAllocations(targets);
  // Last first, so that the sources of a dead buffer are seldom visited twice.
  SetVector<Operation *> worklist(allocations.begin(), allocations.end());
  DenseSet<Operation *> alive(allocations.begin(), allocations.end());
  while (!worklist.empty()) {
    Operation *allocation = worklist.pop_back_val();
    BufferUsers buffer(allocation->getResult(0));
    if (!llvm::all_of(buffer.users, [&](Operation *user) {
          return isOpTriviallyDead(user) || onlyWritesOrFrees(buffer, user);
        }))
      continue;
    report.addPassedRemark(allocation, "erased a buffer that nothing reads");
    alive.erase(allocation);
    if (targets.contains(getScope(allocation)))
      changed.insert(getScope(allocation));
    SetVector<Operation *> producers;
    auto erase = [&](Operation *op) {
      for (Value operand : op->getOperands()) {
        if (Operation *source = skipViews(operand).getDefiningOp();
            alive.contains(source))
          worklist.insert(source);
        if (Operation *producer = operand.getDefiningOp();
            producer && !buffer.values.contains(operand))
          producers.insert(producer);
      }
      rewriter.eraseOp(op);
    };
    llvm::for_each(buffer.users, erase);
    for (Value value : llvm::reverse(buffer.values))
      erase(value.getDefiningOp());
    // The loads that only fed this buffer may be all that reads another.
    while (!producers.empty()) {
      Operation *op = producers.pop_back_val();
      if (!isa<memref::AllocOp>(op) && !op->getNumRegions() &&
          isOpTriviallyDead(op))
        erase(op);
    }
  }
  llvm::copy_if(allocations, std::back_inserter(remainingOps),
                [&](Operation *allocation) {
                  return alive.contains(allocation) &&
                         !changed.contains(getScope(allocation));
                });
  return changed;
}

LogicalResult
hone::dropDeadBuffers(Rewriter &rewriter, const Targets &targets,
                      Report &report,
                      SmallVectorImpl<Operation *> &remainingOps) {
  DropDeadLoopCyclesOptions options;
  options.emitMissedRemarks = false;
  // The loops and branches that filled a buffer may be all that reads another.
  SetVector<Operation *> changed =
      eraseUnread(rewriter, targets, report, remainingOps);
  while (!changed.empty()) {
    // A private function may no longer read a buffer of its callers.
    bool reachesCallers = llvm::any_of(changed, [&](Operation *scope) {
      auto function = dyn_cast<FunctionOpInterface>(scope);
      return function && !isExternallyCallable(function) &&
             targets.contains(scope->getParentOp());
    });
    Targets scopes(reachesCallers ? targets.getRoots() : changed.getArrayRef());
    DenseMap<Operation *, SmallVector<Operation *, 2>> writers;
    for (Operation *allocation : findAllocations(scopes)) {
      BufferUsers buffer(allocation->getResult(0));
      llvm::copy_if(
          buffer.users, std::back_inserter(writers[allocation]),
          [&](Operation *user) { return onlyWritesOrFrees(buffer, user); });
    }
    options.writers = &writers;

    if (failed(dropDeadLoopCycles(rewriter, scopes, options, report)))
      return failure();
    changed = eraseUnread(rewriter, scopes, report, remainingOps);
  }
  return success();
}
