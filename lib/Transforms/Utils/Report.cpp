//===- Report.cpp - What a rewrite reports --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/Report.h"
#include "Support/Workarounds.h"
#include "hone/Transforms/RemarkLog.h"
#include "mlir/IR/Remarks.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <mutex>

using namespace mlir;
using namespace mlir::hone;

static constexpr StringLiteral kCategory = "hone";

/// The engine has no query for this, so start a remark and discard it.
static bool areRemarksEnabled(MLIRContext *context) {
  auto options = remark::RemarkOpts::name("").category(kCategory);
  return llvm::any_of(
      std::array{remark::missed, remark::passed, remark::analysis},
      [&](auto start) {
        InFlightRemark probe = start(UnknownLoc::get(context), options);
        bool isEnabled = static_cast<bool>(probe);
        probe = {};
        return isEnabled;
      });
}

Report::Report(MLIRContext *context, StringRef rewriteName, bool collectRemarks)
    : rewriteName(rewriteName),
      collectRemarks(collectRemarks || RemarkLog::lookup(context) ||
                     areRemarksEnabled(context)) {}

StringAttr hone::getFunctionName(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function)
    function = op->getParentOfType<FunctionOpInterface>();
  return function ? function.getNameAttr() : StringAttr();
}

Remark::Remark(Operation *op, bool isMissed)
    : op(op), opName(op->getName()), location(op->getLoc()),
      function(getFunctionName(op)), isMissed(isMissed) {}

LogicalResult Report::emitSilenceableError(Operation *payloadOp,
                                           const Twine &message) {
  if (!rejection)
    rejection = Remark::Note{payloadOp->getLoc(), message.str()};
  return failure();
}

std::optional<Diagnostic> Report::getError(Location requestLoc) const {
  if (!rejection)
    return std::nullopt;
  Diagnostic error(requestLoc, DiagnosticSeverity::Error);
  error << Twine(rejection->message);
  error.attachNote(rejection->location) << "payload op";
  return error;
}

std::string hone::describeLocation(Location location) {
  auto file = location->findInstanceOf<FileLineColLoc>();
  if (!file)
    return "an unknown location";
  return llvm::formatv("{0}:{1}:{2}", file.getFilename().getValue(),
                       file.getLine(), file.getColumn());
}

void Report::emitRemarks() const {
  if (remarks.empty())
    return;
  // Passes run in parallel, and the engine's streamers have no lock.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  for (const Remark &remark : remarks) {
    auto options = remark::RemarkOpts::name(rewriteName).category(kCategory);
    if (remark.function)
      options = options.function(remark.function.getValue());
    auto start = !remark.isMissed      ? remark::passed
                 : remark.isActionable ? remark::missed
                                       : remark::analysis;
    InFlightRemark inFlight = start(remark.location, options);
    if (!inFlight)
      continue;
    std::string text = remark.message;
    for (const Remark::Note &note : remark.notes)
      text += "; " + note.message + " at " + describeLocation(note.location);
    inFlight << remark::metric("Op", remark.opName.getStringRef())
             << remark::metric(remark.isMissed ? "Reason" : "Remark", text);
    if (!remark.suggestion.empty())
      inFlight << remark::metric("Suggestion", remark.suggestion);
  }
}
