//===- MetricOps.cpp - Ops that assert ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/ApplyRewrite.h"
#include "hone/Analysis/Metrics.h"
#include "hone/TransformOps/HoneOps.h"

using namespace mlir;
using namespace mlir::hone;

/// Several targets share their function, where their buffers may be live
/// together.
static bool hasOneTarget(Operation *op, transform::TransformState &state) {
  return llvm::hasSingleElement(state.getPayloadOps(op->getOperand(0)));
}

static LogicalResult verifyMetricName(Operation *op, StringRef name) {
  if (parseFigure(name))
    return success();
  return op->emitOpError() << "has no metric '" << name << "'; expected one of "
                           << llvm::join(ArrayRef(kFigureNames), ", ");
}

static std::optional<Attribute> getMemorySpaceFilter(Attribute space) {
  return space ? std::optional(space) : std::nullopt;
}

static bool countsBytes(Figure metric) {
  return kFigureNames[llvm::to_underlying(metric)].ends_with("_bytes");
}

static std::string describeUnknown(Figure metric) {
  StringRef name = kFigureNames[llvm::to_underlying(metric)];
  return (metric == Figure::PeakBytes ? "the peak" : name.str()) +
         " is not known";
}

LogicalResult ExpectAtMostOp::verify() {
  ArrayRef<Attribute> names =
      getLimitNames() ? getLimitNames()->getValue() : ArrayRef<Attribute>();
  if (names.size() != getLimits().size())
    return emitOpError("expects a name in limit_names for each parameter");
  for (Attribute name : names)
    if (failed(verifyMetricName(*this, cast<StringAttr>(name))))
      return failure();
  if (!names.empty() || llvm::any_of(kFigureNames, [&](StringRef name) {
        return (*this)->getAttr(name);
      }))
    return success();
  return emitOpError() << "expects a limit, such as {copies = 0}, for one of "
                       << llvm::join(ArrayRef(kFigureNames), ", ");
}

static void addNotes(Diagnostic &error, Figure metric,
                     Measurement::Contribution contribution,
                     const RemarkLog &log) {
  Operation *op = contribution.op;
  std::string subject = ("'" + op->getName().getStringRef() + "'").str();
  if (countsBytes(metric) && contribution.amount >= 0)
    subject += " of " + std::to_string(contribution.amount) + " bytes";
  else if (contribution.amount > 1)
    subject += " counts " + std::to_string(contribution.amount);

  // The first note is at the contributing op, even if its remark is about
  // another op.
  for (auto [index, remark] : llvm::enumerate(log.explain(op))) {
    Diagnostic &note = error.attachNote(index ? remark.location : op->getLoc());
    if (index == 0)
      note << Twine(subject) << ": ";
    note << Twine(remark.message);
    if (!remark.suggestion.empty())
      note << "; " << Twine(remark.suggestion);
    for (const Remark::Note &detail : remark.notes)
      error.attachNote(detail.location) << Twine(detail.message);
  }
}

/// The rewrite that lowers `metric`, where the contributions' remarks cannot
/// name it because only that rewrite gives them.
static StringRef getSuggestedTransform(Figure metric) {
  switch (metric) {
  case Figure::AllocsInLoops:
    return "hoist_allocations";
  case Figure::AliasChecks:
    return "simplify_deallocs";
  case Figure::PeakBytes:
    return "insert_deallocs";
  case Figure::CarriedValues:
    return "drop_dead_loop_cycles";
  default:
    return {};
  }
}

DiagnosedSilenceableFailure
ExpectAtMostOp::apply(transform::TransformRewriter &,
                      transform::TransformResults &results,
                      transform::TransformState &state) {
  SmallVector<std::pair<StringRef, int64_t>> limits;
  for (StringRef name : kFigureNames)
    if (auto limit = (*this)->getAttrOfType<IntegerAttr>(name))
      limits.emplace_back(name, limit.getInt());
  for (auto [index, parameter] : llvm::enumerate(getLimits())) {
    StringRef name = cast<StringAttr>(getLimitNamesAttr()[index]);
    ArrayRef<Attribute> values = state.getParams(parameter);
    auto limit =
        values.size() == 1 ? dyn_cast<IntegerAttr>(values.front()) : nullptr;
    if (!limit)
      return emitSilenceableError()
             << "expected one integer as the limit of " << name;
    limits.emplace_back(name,
                        limit.getValue().trySExtValue().value_or(INT64_MAX));
  }

  SmallVector<Diagnostic> errors;
  auto check = [&](StringRef name, int64_t limit, const Targets &targets) {
    Figure metric = *parseFigure(name);
    Measurement measurement =
        measure(metric, targets, getMemorySpaceFilter(getMemorySpaceAttr()));
    if (!measurement.unknownOp && measurement.value <= limit)
      return;
    Diagnostic &error =
        errors.emplace_back(getLoc(), DiagnosticSeverity::Error);
    error << "expected at most " << limit << " " << name << ", but ";
    if (measurement.unknownOp) {
      error << describeUnknown(metric);
      error.attachNote(measurement.unknownOp->getLoc())
          << measurement.unknownCause;
      return;
    }
    error << "found " << measurement.value;
    const RemarkLog &log = *getScriptRemarks(*this, state);
    if (StringRef rewrite = getSuggestedTransform(metric);
        !rewrite.empty() && !log.hasApplied(rewrite))
      error << "; transform.hone." << rewrite << " may lower that";
    for (Measurement::Contribution contribution : measurement.contributions)
      addNotes(error, metric, contribution, log);
  };
  DiagnosedSilenceableFailure status = applyRewrite(
      *this, results, state,
      [&](Rewriter &, const Targets &targets, Report &) {
        for (auto [name, limit] : limits)
          check(name, limit, targets);
        return success();
      },
      [&](Operation *root) {
        Operation *scope = hasOneTarget(*this, state) ? root : nullptr;
        for (StringRef name : llvm::make_first_range(limits))
          if (scope)
            scope = findMetricScope(*parseFigure(name), scope);
        return scope;
      });
  if (errors.empty())
    return status;
  return DiagnosedSilenceableFailure::silenceableFailure(std::move(errors));
}

LogicalResult MeasureOp::verify() {
  return verifyMetricName(*this, getFigure());
}

DiagnosedSilenceableFailure
MeasureOp::apply(transform::TransformRewriter &,
                 transform::TransformResults &results,
                 transform::TransformState &state) {
  SmallVector<Attribute> values;
  DiagnosedSilenceableFailure status = applyRewrite(
      *this, results, state,
      [&](Rewriter &rewriter, const Targets &targets, Report &report) {
        Figure metric = *parseFigure(getFigure());
        Measurement measurement = measure(
            metric, targets, getMemorySpaceFilter(getMemorySpaceAttr()));
        if (measurement.unknownOp)
          return report.emitSilenceableError(
              measurement.unknownOp, describeUnknown(metric) + ", because " +
                                         measurement.unknownCause);
        if (getExact() && !measurement.isExact)
          return report.emitSilenceableError(
              targets.getRoots().empty() ? getOperation()
                                         : targets.getRoots().front(),
              "expected the exact " + getFigure() +
                  ", but only the upper bound " + Twine(measurement.value) +
                  " is known");
        values.push_back(rewriter.getI64IntegerAttr(measurement.value));
        return success();
      },
      [&](Operation *root) {
        return hasOneTarget(*this, state)
                   ? findMetricScope(*parseFigure(getFigure()), root)
                   : nullptr;
      });
  results.setParams(cast<OpResult>(getResult()), values);
  return status;
}
