//===- Plugin.cpp - Entry point for --load-dialect-plugin -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Passes.h"
#include "hone/Registration.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

/// Stops a host whose LLVM differs from ours. mlir-opt would go on, and crash
/// later or ignore the plugin. The C API is all that both sides agree on.
static void exitOnVersionMismatch() {
  unsigned major = 0, minor = 0, patch = 0;
  // A plain call would bind, by its symbol version, to the LLVM that came with
  // the plugin. This finds the host's, which was loaded first.
  auto *getHostVersion = reinterpret_cast<decltype(&LLVMGetVersion)>(
      dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  (getHostVersion ? getHostVersion : LLVMGetVersion)(&major, &minor, &patch);
  if (major == LLVM_VERSION_MAJOR && minor == LLVM_VERSION_MINOR)
    return;
  std::fprintf(stderr,
               "error: HonePlugin was built for LLVM %s, but was loaded into "
               "LLVM %u.%u.%u; use mlir-opt %d\n",
               LLVM_VERSION_STRING, major, minor, patch, LLVM_VERSION_MAJOR);
  std::_Exit(EXIT_FAILURE);
}

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  exitOnVersionMismatch();
  return {MLIR_PLUGIN_API_VERSION, "Hone", LLVM_VERSION_STRING,
          [](mlir::DialectRegistry *registry) {
            mlir::hone::registerExtension(*registry);
            mlir::hone::registerHonePasses();
          }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  exitOnVersionMismatch();
  return {MLIR_PLUGIN_API_VERSION, "Hone", LLVM_VERSION_STRING,
          mlir::hone::registerHonePasses};
}
