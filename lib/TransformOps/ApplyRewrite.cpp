//===- ApplyRewrite.cpp - Runs a rewrite for a transform op ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/ApplyRewrite.h"
#include "Analysis/ControlFlow/ModuleCache.h"
#include "Support/Workarounds.h"
#include "hone/TransformOps/HoneOps.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
/// Applies transfers to the handles of a running script. Upstream's tracking
/// listener guesses replacements, and ignores block arguments.
class HandleTracker : public HandleTrackingListener {
public:
  explicit HandleTracker(transform::TransformState &state) : updates(state) {}

  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override {
    if (cache && !previous.isSet())
      cache->notifyInserted(op);
  }
  void notifyOpRemapped(Operation *from, Operation *to) override {
    updates.replace(from, to);
    if (cache && from != to) {
      cache->notifyErased(from);
      if (to)
        cache->notifyInserted(to);
    }
  }
  void notifyValueRemapped(Value from, Value to) override {
    updates.replace(from, to);
  }

  HandleUpdates updates;

private:
  ModuleCache *cache = ModuleCache::getActive();
};

/// Lives as long as one run of the interpreter.
struct ScriptRemarks : transform::TransformState::Extension {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScriptRemarks)
  explicit ScriptRemarks(transform::TransformState &state) : Extension(state) {}

  std::optional<RemarkLog> log;
};
} // namespace

/// Whether `op` is a script with a limit, or a module that holds one.
static bool containsExpectAtMost(Operation *op) {
  if (auto module = dyn_cast<ModuleOp>(op))
    return llvm::any_of(llvm::make_pointer_range(module.getOps()),
                        containsExpectAtMost);
  return isTransformOp(op) && op->walk([](ExpectAtMostOp) {
                                  return WalkResult::interrupt();
                                }).wasInterrupted();
}

RemarkLog *hone::getScriptRemarks(Operation *transformOp,
                                  transform::TransformState &state) {
  if (RemarkLog *log = RemarkLog::lookup(transformOp->getContext()))
    return log;
  auto *remarks = state.getExtension<ScriptRemarks>();
  if (!remarks) {
    remarks = &state.addExtension<ScriptRemarks>();
    Operation *top = transformOp;
    while (top->getParentOp())
      top = top->getParentOp();
    if (containsExpectAtMost(top))
      remarks->log.emplace();
  }
  if (!remarks->log && isa<ExpectAtMostOp>(transformOp))
    remarks->log.emplace();
  return remarks->log ? &*remarks->log : nullptr;
}

DiagnosedSilenceableFailure hone::applyRewrite(Operation *transformOp,
                                               ArrayRef<Operation *> payload,
                                               transform::TransformState &state,
                                               RewriteFn rewrite,
                                               FindScopeFn findScope) {
  MLIRContext *context = transformOp->getContext();
  RemarkLog *log = getScriptRemarks(transformOp, state);
  auto *observer = state.getExtension<ReportObserver>();
  Report report(context,
                transformOp->getName().getStringRef().rsplit('.').second,
                /*collectRemarks=*/log || observer);
  HandleTracker tracker(state);
  Rewriter rewriter(context, &tracker);
  LogicalResult result =
      runRewrite(rewriter, payload, report, rewrite, findScope);
  std::move(tracker.updates).commit();
  if (ModuleCache *cache = ModuleCache::getActive(); cache && cache->isStale())
    cache->clear();
#ifdef HONE_EXPENSIVE_CHECKS
  else if (cache)
    cache->verify(state.getTopLevel());
#endif

  if (std::optional<Diagnostic> error = report.getError(transformOp->getLoc()))
    return DiagnosedSilenceableFailure::silenceableFailure(std::move(*error));
  if (failed(result))
    return emitDefiniteFailure(transformOp, "failed after editing the payload");
  // `runRewrite` has added to the log of the context.
  if (log && log != RemarkLog::lookup(context))
    log->add(report);
  if (observer)
    observer->observe(report);
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure hone::applyRewrite(Operation *transformOp,
                                               transform::TransformResults &,
                                               transform::TransformState &state,
                                               RewriteFn rewrite,
                                               FindScopeFn findScope) {
  SmallVector<Operation *> payload(
      state.getPayloadOps(transformOp->getOperand(0)));
  return applyRewrite(transformOp, payload, state, rewrite, findScope);
}

DiagnosedSilenceableFailure
hone::applyRewrite(Operation *transformOp, transform::TransformResults &results,
                   transform::TransformState &state,
                   RewriteWithResultFn rewrite, FindScopeFn findScope) {
  SmallVector<Operation *> resultOps;
  DiagnosedSilenceableFailure status = applyRewrite(
      transformOp, results, state,
      [&](Rewriter &rewriter, const Targets &targets, Report &report) {
        return rewrite(rewriter, targets, report, resultOps);
      },
      findScope);
  results.set(transformOp->getOpResult(0), resultOps);
  return status;
}
