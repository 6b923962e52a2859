//===- hone-test-opt.cpp - Hone with test ops and passes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TestSupport.h"
#include "hone/Registration.h"
#include "mlir/Dialect/Transform/Transforms/Passes.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"

using namespace mlir;

#if !defined(NDEBUG) && defined(HONE_MLIR_WITHOUT_ASSERTIONS)
// A release build of LLVM lacks this option, but has the flags behind it.
static llvm::cl::opt<std::string>
    debugType("debug-only",
              llvm::cl::desc("Print the debug output of this type"),
              llvm::cl::callback([](const std::string &type) {
                llvm::DebugFlag = true;
                llvm::setCurrentDebugType(type.c_str());
              }));
#endif

static llvm::cl::opt<bool> usesCallbacks(
    "hone-test-callbacks",
    llvm::cl::desc("Allocate, free and copy with the GPU dialect"));

int main(int argc, char **argv) {
  DialectRegistry registry;
  // Without the transform ops of other dialects, which a test relies on.
  registerAllDialects(registry);
  hone::registerExtension(registry);
  hone::test::registerTestDialect(registry);
  // MLIR parses the options only once it has the registry.
  if (llvm::is_contained(ArrayRef(argv, argc),
                         "--" + usesCallbacks.ArgStr.str()))
    hone::test::registerTestCallbacks(registry);
  hone::test::registerPrintAnalysisPass();
  transform::registerInterpreterPass();
  return asMainReturnCode(
      MlirOptMain(argc, argv, "Hone with a test dialect\n", registry));
}
