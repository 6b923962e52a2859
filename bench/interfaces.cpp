//===- interfaces.cpp - Times the C++ and C interfaces --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Usage: hone-bench-interfaces REPEAT < FILE. bench/interfaces.py runs it.

#include "hone-c/Hone.h"
#include "hone/Embedding/Compiler.h"
#include "hone/Registration.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <chrono>

using namespace mlir;
using namespace mlir::hone;

/// Prints `name` and the seconds of each of `repeat` runs.
static void time(StringRef name, int repeat, function_ref<void()> prepare,
                 function_ref<bool()> run) {
  llvm::outs() << name;
  while (repeat--) {
    prepare();
    auto start = std::chrono::steady_clock::now();
    if (!run())
      llvm::reportFatalUsageError("@hone_pipeline failed in " + name);
    std::chrono::duration<double> taken =
        std::chrono::steady_clock::now() - start;
    llvm::outs() << '\t' << taken.count();
  }
  llvm::outs() << '\n';
}

int main(int argc, char **argv) {
  int repeat = argc > 1 ? std::atoi(argv[1]) : 1;
  auto input =
      llvm::ExitOnError()(errorOrToExpected(llvm::MemoryBuffer::getSTDIN()));
  StringRef text = input->getBuffer();

  DialectRegistry registry;
  registerAll(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  Schedule schedule = Schedule::getShipped(&context);
  OwningOpRef<ModuleOp> payload;
  time(
      "C++, in place", repeat, [&] { payload = parseSource(text, &context); },
      [&] { return schedule.apply(*payload).succeeded; });

  Compiler compiler;
  time(
      "C++, text to text", repeat, [] {},
      [&] { return compiler.compile(text).succeeded; });

  HoneCompiler handle = honeCompilerCreate(nullptr, {});
  time(
      "C, text to text", repeat, [] {},
      [&] {
        HoneResult result = honeCompilerCompile(
            handle, {{text.data(), text.size()}, {}}, nullptr);
        bool succeeded = honeResultIsSuccess(result);
        honeResultDestroy(result);
        return succeeded;
      });
  honeCompilerDestroy(handle);
}
