//===- threads.cpp - Compares threads with one thread ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Usage: hone-test-threads FILE...

#include "hone/Embedding/Compiler.h"
#include "hone/Registration.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <future>

using namespace mlir;
using namespace mlir::hone;
using Texts = std::vector<std::string>;

static std::string describe(const Result &result) {
  std::string text = result.output + result.describeDiagnostics();
  for (const Message &remark : result.remarks)
    text += remark.str();
  for (std::optional<int64_t> figure : result.figures)
    text += " " + std::to_string(figure.value_or(-1));
  return text;
}

static Texts applyInOwnContext(const Texts &payloads) {
  DialectRegistry registry;
  registerAll(registry);
  // MLIR's own workers synchronize with atomics in a library that is not
  // instrumented, which ThreadSanitizer would take for races.
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  Schedule schedule = Schedule::getShipped(&context);
  Texts outputs;
  for (StringRef text : payloads) {
    OwningOpRef<ModuleOp> payload = parseSource(text, &context);
    Result result = schedule.apply(*payload);
    if (!result)
      llvm::reportFatalUsageError(Twine(result.describeDiagnostics()));
    llvm::raw_string_ostream os(result.output);
    payload->print(os, OpPrintingFlags());
    outputs.push_back(describe(result));
  }
  return outputs;
}

static Texts applyWithSharedCompiler(const Texts &payloads) {
  static const Compiler compiler;
  Texts outputs;
  for (StringRef text : payloads)
    outputs.push_back(describe(compiler.compile(text)));
  return outputs;
}

int main(int argc, char **argv) {
  llvm::ExitOnError exitOnError;
  Texts payloads;
  for (const char *path : ArrayRef(argv, argc).drop_front())
    payloads.emplace_back(
        exitOnError(errorOrToExpected(llvm::MemoryBuffer::getFile(path)))
            ->getBuffer());

  // The threads go first, so that they also race for whatever is set up lazily.
  std::vector<std::future<Texts>> threads;
  for (auto apply : {applyInOwnContext, applyWithSharedCompiler})
    for (int count = 0; count < 4; ++count)
      threads.push_back(std::async(std::launch::async, apply, payloads));
  for (std::future<Texts> &thread : threads)
    thread.wait();

  Texts alone = applyInOwnContext(payloads);
  size_t numSame = llvm::count_if(threads, [&](std::future<Texts> &thread) {
    return thread.get() == alone;
  });
  llvm::outs() << numSame << " of " << threads.size() << " threads agree on "
               << alone.size() << " payloads\n";
  return numSame != threads.size();
}
