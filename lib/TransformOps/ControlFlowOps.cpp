//===- ControlFlowOps.cpp - Loops and blocks ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/ApplyRewrite.h"
#include "hone/TransformOps/HoneOps.h"
#include "hone/Transforms/DropDeadLoopCycles.h"
#include "hone/Transforms/MergeBlocks.h"

using namespace mlir;
using namespace mlir::hone;

static LogicalResult checkTargetsHaveRegions(const Targets &targets,
                                             Report &report) {
  for (Operation *root : targets.getUnfilteredRoots())
    if (root->getNumRegions() == 0)
      return report.emitSilenceableError(
          root, "expected an op with regions, such as a function or a loop, "
                "but got '" +
                    root->getName().getStringRef() + "'");
  return success();
}

DiagnosedSilenceableFailure
DropDeadLoopCyclesOp::apply(transform::TransformRewriter &,
                            transform::TransformResults &results,
                            transform::TransformState &state) {
  return applyRewrite(
      *this, results, state,
      [](Rewriter &rewriter, const Targets &targets, Report &report) {
        if (failed(checkTargetsHaveRegions(targets, report)))
          return failure();
        return dropDeadLoopCycles(rewriter, targets, {}, report);
      },
      getRootAsScope);
}

DiagnosedSilenceableFailure
MergeBlocksOp::apply(transform::TransformRewriter &,
                     transform::TransformResults &results,
                     transform::TransformState &state) {
  MergeBlocksOptions options;
  options.maxNewArguments = std::min<uint64_t>(getMaxNewArguments(), INT32_MAX);
  options.keepConstants = getKeepConstants();
  if (ArrayAttr names = getExcludeOpsAttr())
    options.isExcludedOp = [names](Operation *op) {
      return llvm::is_contained(names, op->getName().getIdentifier());
    };
  if (ArrayAttr types = getExcludeTypesAttr())
    options.isExcludedType = [types](Type type) {
      return llvm::is_contained(types.getAsValueRange<TypeAttr>(), type);
    };
  return applyRewrite(
      *this, results, state,
      [&](Rewriter &rewriter, const Targets &targets, Report &report) {
        if (failed(checkTargetsHaveRegions(targets, report)))
          return failure();
        return mergeBlocks(rewriter, targets, options, report);
      },
      getRootAsScope);
}
