//===- RunRewrite.h - What ops and passes do around one ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_UTILS_RUNREWRITE_H
#define HONE_LIB_TRANSFORMS_UTILS_RUNREWRITE_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

using RewriteFn =
    function_ref<LogicalResult(Rewriter &, const Targets &, Report &)>;

/// The error for an op that is too deep.
std::string describeNestingLimit();

/// Applies `rewrite` to `payload` unless that nests too deep or is circular,
/// and publishes the remarks. After a failure, `report` holds an error if
/// nothing was edited.
LogicalResult runRewrite(Rewriter &rewriter, ArrayRef<Operation *> payload,
                         Report &report, RewriteFn rewrite,
                         FindScopeFn findScope = nullptr);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_UTILS_RUNREWRITE_H
