//===- Schedule.cpp - A script, ready to apply ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Embedding/Schedule.h"
#include "Embedding/HostIsolation.h"
#include "TransformOps/ApplyRewrite.h"
#include "TransformOps/BuiltinSequences.h"
#include "TransformOps/SequenceOptions.h"
#include "hone/TransformOps/HoneOps.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::hone;
using transform::NamedSequenceOp;
using transform::TransformDialect;

static LogicalResult loadExtension(MLIRContext *context) {
  context->loadDialect<TransformDialect>();
  if (RegisteredOperationName::lookup(BufferizeOp::getOperationName(), context))
    return success();
  return emitError(UnknownLoc::get(context),
                   "Hone is not registered in this context; call "
                   "registerExtension or registerAll on its registry");
}

/// The verifier recurses over regions, so this comes first.
static LogicalResult checkDepth(Operation *op) {
  if (Operation *tooDeepOp = Targets(op).checkPreconditions().tooDeepOp)
    return emitError(tooDeepOp->getLoc(), describeNestingLimit());
  return success();
}

/// The outermost sequence that is called `name`, as for the interpreter pass.
static NamedSequenceOp findEntryPoint(ModuleOp script, StringRef name) {
  SmallVector<ModuleOp> modules = {script};
  SmallVector<StringRef> names;
  for (size_t next = 0; next < modules.size(); ++next) {
    ModuleOp module = modules[next];
    llvm::append_range(modules, module.getOps<ModuleOp>());
    for (auto sequence : module.getOps<NamedSequenceOp>()) {
      if (sequence.getSymName() == name)
        return sequence;
      if (!sequence.isExternal())
        names.push_back(sequence.getSymName());
    }
  }
  InFlightDiagnostic error = emitError(script.getLoc())
                             << "there is no sequence @" << name;
  if (!names.empty())
    error << "; expected one of @" << llvm::join(names, ", @");
  return nullptr;
}

Schedule::Schedule(MLIRContext *context, StringRef entryPoint,
                   function_ref<OwningOpRef<ModuleOp>()> createScript) {
  if (!context) {
    status = Result::getError("expected a context or a script, but got null");
    return;
  }
  DiagnosticCollector collector(context, status.diagnostics);
  if (failed(loadExtension(context)) || !(script = createScript()) ||
      failed(checkDepth(*script)) || failed(verify(*script)))
    return;
  auto [name, options] = entryPoint.split(' ');
  entryPoint = name;
  if (entryPoint.empty())
    entryPoint = TransformDialect::kTransformEntryPointSymbolName;
  NamedSequenceOp definition = findEntryPoint(*script, entryPoint);
  if (!definition)
    return;
  if (definition.getNumArguments() == 0) {
    emitError(definition.getLoc(),
              "expected the entry point to take a handle to the payload");
    return;
  }
  OwningOpRef<ModuleOp> linked;
  entry = linkEntryPoint(definition, linked);
  if (linked)
    script = std::move(linked);
  FailureOr<DictionaryAttr> parsed =
      parseSequenceOptions(options, UnknownLoc::get(context));
  status.succeeded =
      entry && succeeded(parsed) &&
      succeeded(applySequenceOptions(cast<NamedSequenceOp>(entry), *parsed,
                                     UnknownLoc::get(context)));
}

Schedule Schedule::getShipped(MLIRContext *context, StringRef entryPoint) {
  std::string named =
      (entryPoint.split(' ').first.empty() ? "hone_pipeline" : "") +
      entryPoint.str();
  return {context, named, [&] {
            ModuleOp builtin = getBuiltinEntryPoints(context).clone();
            builtin->setLoc(UnknownLoc::get(context));
            return builtin;
          }};
}

Schedule Schedule::parse(MLIRContext *context, Source script,
                         StringRef entryPoint) {
  return {context, entryPoint, [&] { return parseSource(script, context); }};
}

Schedule Schedule::get(ModuleOp script, StringRef entryPoint) {
  return {script ? script.getContext() : nullptr, entryPoint,
          [&] { return script.clone(); }};
}

static LogicalResult runInterpreter(Operation *entry, Operation *payload,
                                    const ApplyOptions &options,
                                    Result &result) {
  RaggedArray<transform::MappedValue> bindings;
  for (int64_t parameter : options.parameters)
    bindings.push_back(SmallVector<Attribute, 1>{
        Builder(entry->getContext()).getI64IntegerAttr(parameter)});
  auto collectRemarks = [&](const Report &report) {
    for (const Remark &remark : report.getRemarks())
      result.remarks.emplace_back(remark, report.getRewriteName());
  };
  return transform::applyTransforms(
      payload, cast<transform::TransformOpInterface>(entry), bindings,
      transform::TransformOptions(), /*enforceToplevelTransformOp=*/false,
      [&](transform::TransformState &state) {
        if (options.collectRemarks)
          state.addExtension<ReportObserver>(collectRemarks);
      });
}

static LogicalResult run(Operation *entry, Operation *payload,
                         const ApplyOptions &options, Result &result) {
  if (payload->getContext() != entry->getContext())
    return emitError(payload->getLoc(),
                     "expected the payload in the context of the schedule");
  Operation *scope = getScope(payload);
  Block *parent = scope->getBlock();
  auto check = [&] {
    return success(succeeded(checkDepth(scope)) &&
                   (!options.verify || succeeded(verify(scope))));
  };
  if (failed(check()) ||
      failed(runInterpreter(entry, payload, options, result)))
    return failure();

  // A conversion may have replaced the function.
  if (parent && !llvm::is_contained(llvm::make_pointer_range(*parent), scope))
    return success();
  if (failed(check()))
    return failure();
  result.signatures = getSignatures(scope);
  if (!options.measureFigures)
    return success();
  Targets targets(scope);
  for (auto [index, figure] : llvm::enumerate(result.figures)) {
    Measurement measurement = measure(static_cast<Figure>(index), targets);
    if (!measurement.unknownOp)
      figure = measurement.value;
  }
  return success();
}

Result Schedule::apply(Operation *payload, const ApplyOptions &options) const {
  if (!status)
    return status;
  if (!payload)
    return Result::getError("expected a payload, but got null");
  Result result;
  DiagnosticCollector collector(payload->getContext(), result.diagnostics);
  result.succeeded = succeeded(run(entry, payload, options, result));
  return result;
}
