//===- ApplyRewrite.h - Runs a rewrite for a transform op -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMOPS_APPLYREWRITE_H
#define HONE_LIB_TRANSFORMOPS_APPLYREWRITE_H

#include "Transforms/Utils/RunRewrite.h"
#include "hone/Transforms/RemarkLog.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

namespace mlir::hone {

/// Sees the report of each rewrite that succeeds in one run of a script.
struct ReportObserver : transform::TransformState::Extension {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReportObserver)
  ReportObserver(transform::TransformState &state,
                 std::function<void(const Report &)> observe)
      : Extension(state), observe(std::move(observe)) {}

  std::function<void(const Report &)> observe;
};

/// The remarks that rewrites gave so far: in the context if it keeps them, or
/// else in the running script, which holds `transformOp`. Null if no op of the
/// script would show them.
RemarkLog *getScriptRemarks(Operation *transformOp,
                            transform::TransformState &state);

/// The model of `transform.foreach`. Hone's ops in its body share a
/// `ModuleCache`, until another op may have edited the payload.
DiagnosedSilenceableFailure
applyForeachWithCache(const transform::TransformOpInterface::Concept *,
                      Operation *op, transform::TransformRewriter &rewriter,
                      transform::TransformResults &results,
                      transform::TransformState &state);

/// Applies `rewrite` to `payload` on behalf of `transformOp`: checks the
/// nesting limit, keeps handles up to date, emits remarks, and turns a
/// rejection into a silenceable error. A failure without a rejection is
/// definite.
DiagnosedSilenceableFailure applyRewrite(Operation *transformOp,
                                         ArrayRef<Operation *> payload,
                                         transform::TransformState &state,
                                         RewriteFn rewrite,
                                         FindScopeFn findScope = nullptr);

/// As above, for the payload of the first operand of `transformOp`.
DiagnosedSilenceableFailure applyRewrite(Operation *transformOp,
                                         transform::TransformResults &results,
                                         transform::TransformState &state,
                                         RewriteFn rewrite,
                                         FindScopeFn findScope = nullptr);

/// As above, for a rewrite that lists the payload of the only result.
using RewriteWithResultFn = function_ref<LogicalResult(
    Rewriter &, const Targets &, Report &, SmallVectorImpl<Operation *> &)>;
DiagnosedSilenceableFailure applyRewrite(Operation *transformOp,
                                         transform::TransformResults &results,
                                         transform::TransformState &state,
                                         RewriteWithResultFn rewrite,
                                         FindScopeFn findScope = nullptr);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMOPS_APPLYREWRITE_H
