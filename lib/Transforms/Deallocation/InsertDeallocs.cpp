//===- InsertDeallocs.cpp - Deallocs and the ABI of functions -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/OpSemantics.h"
#include "Transforms/Deallocation/DeallocPlacement.h"
#include "hone/Interfaces/BufferCallbacks.h"
#include "hone/Transforms/Deallocation.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

using namespace mlir;
using namespace mlir::hone;
using Result = BufferFunctionSummary::Result;

/// The components to free when only parts of a scope are targets. The deallocs
/// of a component depend on each other, so it is freed as a whole or left for a
/// wider target.
static DenseSet<ComponentId> selectComponents(const BufferAnalysis &analysis,
                                              const Targets &targets,
                                              Report &report) {
  const BufferOrigins &origins = analysis.origins;
  SmallVector<unsigned> inner;
  DenseMap<unsigned, Value> outerOrigins, outerPhis;
  for (unsigned index : llvm::seq(origins.size())) {
    const BufferOrigins::BaseBuffer &base = origins[index];
    Operation *op = base.value.getDefiningOp();
    bool isHeap = (base.ownOrigins & BufferOrigins::Heap) &&
                  isFreedByDealloc(base.value, analysis.calls);
    if (targets.contains(op ? op
                            : base.value.getParentBlock()->getParentOp())) {
      if (isHeap)
        inner.push_back(index);
      continue;
    }
    if (isHeap || analysis.uses.isConsumedArgument(index))
      outerOrigins.try_emplace(base.component, base.value);
    if (!base.inputs.empty())
      outerPhis.try_emplace(base.component, base.value);
  }
  DenseSet<ComponentId> components;
  for (unsigned index : inner) {
    ComponentId component = origins[index].component;
    if (!outerOrigins.contains(component) || !outerPhis.contains(component)) {
      components.insert(component);
      continue;
    }
    report.addMissedRemark(
        bufferization::getOwnerOfValue(origins[index].value),
        [&](Remark &remark) {
          remark.message = "this buffer is not freed: outside the target, one "
                           "value may hold it or another buffer";
          remark.suggestion = "apply insert_deallocs to the function";
          remark.addNote(outerPhis[component].getLoc(), "the value is defined");
        });
  }
  return components;
}

LogicalResult hone::insertDeallocs(Rewriter &rewriter, const Targets &targets,
                                   Report &report,
                                   SmallVectorImpl<Operation *> &deallocs) {
  // A function follows the ABI also if the filter rejects some of its ops.
  Targets unfiltered(targets.getUnfilteredRoots());
  auto isWholeTarget = [&](Operation *scope) {
    return unfiltered.contains(scope) && isOpAllowed(scope);
  };
  CallSites callSites;
  // Once one result of a function is copied, all follow the ABI. That keeps
  // what the summary says of results that share a buffer true.
  DenseSet<Operation *> followAbi;
  auto adjust = [&](FunctionOpInterface function,
                    BufferFunctionSummary &summary) {
    if (!followAbi.contains(function) &&
        llvm::none_of(summary.results, [&](const Result &result) {
          return !result.isCallerOwned() &&
                 (isExternallyCallable(function) || !function->getParentOp() ||
                  !callSites.getCalls(function));
        }))
      return false;
    bool isTarget = isWholeTarget(function);
    for (Result &result : summary.results) {
      if (isTarget) {
        Result fresh;
        fresh.isCaptured = result.isCaptured;
        fresh.isRetained = result.isRetained;
        result = fresh;
        continue;
      }
      // Its callers must be right both now and after it has been rewritten.
      result.mayBeFresh = true;
      result.sameAsResult.reset();
    }
    return followAbi.insert(function).second;
  };

  auto visit = [&](BufferAnalysis &analysis) {
    Operation *scope = analysis.origins.getScope();
    bool isTarget = isWholeTarget(scope);
    auto function = dyn_cast<FunctionOpInterface>(scope);
    if (function && isTarget) {
      BufferFunctionSummary summary = summarize(analysis);
      adjust(function, summary);
    }
    const BufferOrigins &origins = analysis.origins;
    DenseSet<ComponentId> components;
    if (!isTarget)
      components = selectComponents(analysis, targets, report);
    placeDeallocs(
        rewriter, analysis,
        {[&](Value origin) {
           return isTarget
                      ? isOpAllowed(bufferization::getOwnerOfValue(origin))
                      : components.contains(
                            origins[*origins.findBaseBuffer(origin)].component);
         },
         [&](OpOperand &) { return isTarget && followAbi.contains(scope); }},
        report, deallocs);
    return false;
  };
  BufferFunctionSummaries::analyze(targets.getScopes(), visit, adjust);
  return success();
}
