//===- Compiler.cpp - A schedule from source to source --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Embedding/Compiler.h"
#include "Embedding/ContextPool.h"
#include "Embedding/HostIsolation.h"
#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;
using namespace mlir::hone;

Compiler::Compiler(std::optional<Source> source, StringRef entryPoint)
    : entryPoint(entryPoint) {
  if (source) {
    script = source->contents;
    scriptName = source->name;
  }
  PooledContext::withContext([&](PooledContext &context) {
    status = context.getSchedule(source, entryPoint).getStatus();
  });
}

static LogicalResult write(ModuleOp module, const CompileOptions &options,
                           Result &result) {
  llvm::raw_string_ostream os(result.output);
  if (options.outputFormat == OutputFormat::Bytecode)
    return writeBytecodeToFile(module, os);
  module.print(os, OpPrintingFlags()
                       .assumeVerified(options.verify)
                       .printGenericOpForm(options.outputFormat ==
                                           OutputFormat::GenericText));
  return success();
}

Result Compiler::compile(Source payload, const CompileOptions &options) const {
  if (!status)
    return status;
  std::optional<Source> source;
  if (script)
    source.emplace(*script, scriptName);

  Result result;
  PooledContext::withContext([&](PooledContext &context) {
    const Schedule &schedule = context.getSchedule(source, entryPoint);
    context.get()->allowUnregisteredDialects(options.allowUnregisteredDialects);
    DiagnosticCollector collector(context.get(), result.diagnostics);
    OwningOpRef<ModuleOp> module = context.parsePayload(payload);
    if (!module)
      return;
    std::vector<Message> fromParser = std::move(result.diagnostics);
    result = schedule.apply(*module, options);
    result.diagnostics.insert(result.diagnostics.begin(), fromParser.begin(),
                              fromParser.end());
    result.succeeded = result && succeeded(write(*module, options, result));
  });
  return result;
}
