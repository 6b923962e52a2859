//===- RunRewrite.cpp - What ops and passes do around one -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/RunRewrite.h"
#include "Support/Workarounds.h"
#include "hone/Interfaces/BufferCallbacks.h"
#include "hone/Transforms/RemarkLog.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::hone;

std::string hone::describeNestingLimit() {
  return "regions nest deeper than the limit of " +
         std::to_string(kMaxNestingDepth);
}

LogicalResult hone::runRewrite(Rewriter &rewriter,
                               ArrayRef<Operation *> payload, Report &report,
                               RewriteFn rewrite, FindScopeFn findScope) {
  Targets targets(payload, findScope);
  auto [tooDeepOp, opInUseDefCycle, switches] = targets.checkPreconditions();
  if (tooDeepOp)
    return report.emitSilenceableError(tooDeepOp, describeNestingLimit());
  if (opInUseDefCycle)
    return report.emitSilenceableError(opInUseDefCycle,
                                       "a value is computed from itself, in a "
                                       "graph region or an unreachable block");
  SmallVector<Operation *> isolatedOps;
  if (!switches.empty())
    isolatedOps = llvm::map_to_vector(targets.getAnalyzedOps(), getScope);
  if (getBufferCallbacks(rewriter.getContext()).isOpAllowed)
    targets = targets.filter(isOpAllowed);
  if (failed(rewrite(rewriter, targets, report)))
    return failure();
  for (Operation *op : isolatedOps)
    op->walk([&](cf::SwitchOp switchOp) {
      if (switches.contains(switchOp) && !isParsableSwitch(switchOp))
        splitDefaultEdge(rewriter, switchOp);
    });
  report.emitRemarks();
  if (RemarkLog *log = RemarkLog::lookup(rewriter.getContext()))
    log->add(report);
  return success();
}
