//===- Hone.cpp - The C API of Hone ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone-c/Hone.h"
#include "../Embedding/HostIsolation.h"
#include "hone/Embedding/Compiler.h"
#include "hone/Registration.h"
#include "hone/Version.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "llvm/Support/Allocator.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
/// A result, with its messages in the layout of C.
class ResultImpl {
public:
  explicit ResultImpl(Result given)
      : result(std::move(given)), diagnostics(convert(result.diagnostics)),
        remarks(convert(result.remarks)) {
    for (const Signature &signature : result.signatures)
      signatures.push_back(
          {wrap(signature.function), std::ssize(signature.resultArguments),
           signature.resultArguments.data(), wrap(signature.sizeFunction)});
  }

private:
  HoneMessages convert(ArrayRef<Message> messages) {
    auto *converted = allocator.Allocate<HoneMessage>(messages.size());
    for (auto [index, message] : llvm::enumerate(messages))
      converted[index] = {wrap(stringify(message.kind)),
                          wrap(message.text),
                          wrap(message.file),
                          message.line,
                          message.column,
                          wrap(message.rewrite),
                          wrap(message.function),
                          wrap(message.remedy),
                          wrap(StringRef(message.str()).copy(allocator)),
                          convert(message.notes)};
    return {static_cast<intptr_t>(messages.size()), converted};
  }

  llvm::BumpPtrAllocator allocator;

public:
  const Result result;
  const HoneMessages diagnostics, remarks;
  std::vector<HoneSignature> signatures;
};

/// A compiler or a schedule, with the status that it lends out.
template <typename T>
struct WithStatus {
  explicit WithStatus(T given)
      : value(std::move(given)), status(value.getStatus()) {}

  T value;
  ResultImpl status;
};
} // namespace

DEFINE_C_API_PTR_METHODS(HoneCompiler, const WithStatus<Compiler>)
DEFINE_C_API_PTR_METHODS(HoneResult, const ResultImpl)
DEFINE_C_API_PTR_METHODS(HoneSchedule, const WithStatus<Schedule>)

static HoneResult wrapOwnedResult(Result result) {
  return wrap(new ResultImpl(std::move(result)));
}

static Source unwrap(HoneSource given) {
  Source source(unwrap(given.contents));
  if (given.name.length)
    source.name = unwrap(given.name);

  return source;
}

static CompileOptions unwrap(const HoneOptions *given) {
  CompileOptions options;
  if (!given)
    return options;
  if (given->parameters && given->numParameters > 0)
    options.parameters = ArrayRef(given->parameters, given->numParameters);
  options.collectRemarks = !given->skipRemarks;
  options.measureFigures = !given->skipFigures;
  options.allowUnregisteredDialects = given->allowUnregisteredDialects;
  if (given->outputFormat == HoneOutputFormatGenericText)
    options.outputFormat = OutputFormat::GenericText;
  else if (given->outputFormat == HoneOutputFormatBytecode)
    options.outputFormat = OutputFormat::Bytecode;
  return options;
}

MlirStringRef honeGetVersion() { return wrap(StringRef(HONE_VERSION_STRING)); }

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

bool honeResultIsSuccess(HoneResult result) {
  return unwrap(result)->result.succeeded;
}

HoneMessages honeResultGetDiagnostics(HoneResult result) {
  return unwrap(result)->diagnostics;
}

HoneMessages honeResultGetRemarks(HoneResult result) {
  return unwrap(result)->remarks;
}

HoneSignatures honeResultGetSignatures(HoneResult result) {
  const std::vector<HoneSignature> &signatures = unwrap(result)->signatures;
  return {std::ssize(signatures), signatures.data()};
}

intptr_t honeGetNumFigures() { return std::size(kFigureNames); }

MlirStringRef honeGetFigureName(intptr_t pos) {
  if (pos < 0 || pos >= honeGetNumFigures())
    return {};
  return wrap(kFigureNames[pos]);
}

int64_t honeResultGetFigure(HoneResult result, MlirStringRef name) {
  std::optional<Figure> figure = parseFigure(unwrap(name));
  return figure ? unwrap(result)->result.getFigure(*figure).value_or(-1) : -1;
}

MlirStringRef honeResultGetOutput(HoneResult result) {
  return wrap(unwrap(result)->result.output);
}

void honeResultDestroy(HoneResult result) { delete unwrap(result); }

//===----------------------------------------------------------------------===//
// Compilers
//===----------------------------------------------------------------------===//

HoneCompiler honeCompilerCreate(const HoneSource *script,
                                MlirStringRef entryPoint) {
  return wrap(new WithStatus(
      Compiler(script ? std::optional(unwrap(*script)) : std::nullopt,
               unwrap(entryPoint))));
}

HoneResult honeCompilerGetStatus(HoneCompiler compiler) {
  return wrap(&unwrap(compiler)->status);
}

HoneResult honeCompilerCompile(HoneCompiler compiler, HoneSource payload,
                               const HoneOptions *options) {
  return wrapOwnedResult(
      unwrap(compiler)->value.compile(unwrap(payload), unwrap(options)));
}

void honeCompilerDestroy(HoneCompiler compiler) { delete unwrap(compiler); }

//===----------------------------------------------------------------------===//
// Schedules
//===----------------------------------------------------------------------===//

void honeRegisterExtension(MlirDialectRegistry registry) {
  registerExtension(*unwrap(registry));
}

void honeRegisterAll(MlirDialectRegistry registry) {
  registerAll(*unwrap(registry));
}

HoneSchedule honeScheduleCreate(MlirContext context, const HoneSource *script,
                                MlirStringRef entryPoint) {
  HoneSchedule created;
  runOnLargeStack([&] {
    created = wrap(new WithStatus(
        script ? Schedule::parse(unwrap(context), unwrap(*script),
                                 unwrap(entryPoint))
               : Schedule::getShipped(unwrap(context), unwrap(entryPoint))));
  });
  return created;
}

HoneSchedule honeScheduleCreateFromModule(MlirModule script,
                                          MlirStringRef entryPoint) {
  return wrap(
      new WithStatus(Schedule::get(unwrap(script), unwrap(entryPoint))));
}

HoneResult honeScheduleGetStatus(HoneSchedule schedule) {
  return wrap(&unwrap(schedule)->status);
}

HoneResult honeScheduleApply(HoneSchedule schedule, MlirOperation payload,
                             const HoneOptions *options) {
  return wrapOwnedResult(
      unwrap(schedule)->value.apply(unwrap(payload), unwrap(options)));
}

void honeScheduleDestroy(HoneSchedule schedule) { delete unwrap(schedule); }
