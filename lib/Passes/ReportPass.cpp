//===- ReportPass.cpp - Writes the HTML report ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/RunRewrite.h"
#include "hone/HtmlReport/HtmlReport.h"
#include "hone/Passes.h"
#include "llvm/Support/Error.h"

namespace mlir::hone {
#define GEN_PASS_DEF_REPORTPASS
#include "hone/Passes.h.inc"
} // namespace mlir::hone

using namespace mlir;
using namespace mlir::hone;

namespace {
struct ReportPass : hone::impl::ReportPassBase<ReportPass> {
  using Base::Base;

  /// Runs before the first pass of the pipeline, so no remark is missed.
  LogicalResult initialize(MLIRContext *context) override {
    log = &RemarkLog::getOrCreate(context);
    return success();
  }

  void runOnOperation() override {
    markAllAnalysesPreserved();
    Location loc = getOperation().getLoc();
    Targets targets(getOperation().getOperation());
    if (Operation *tooDeepOp = targets.checkPreconditions().tooDeepOp) {
      emitError(tooDeepOp->getLoc(), describeNestingLimit());
      return signalPassFailure();
    }
    if (llvm::Error error = llvm::writeToOutput(file, [&](raw_ostream &os) {
          writeHtmlReport(targets, *log, os);
          return llvm::Error::success();
        })) {
      emitError(loc) << "cannot write the report: "
                     << llvm::toString(std::move(error));
      signalPassFailure();
    }
  }

  const RemarkLog *log = nullptr;
};
} // namespace
