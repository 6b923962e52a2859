//===- Compiler.h - A schedule from source to source ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_EMBEDDING_COMPILER_H
#define HONE_EMBEDDING_COMPILER_H

#include "hone/Embedding/Schedule.h"

namespace mlir::hone {

enum class OutputFormat { Text, GenericText, Bytecode };

struct CompileOptions : ApplyOptions {
  bool allowUnregisteredDialects = false;
  OutputFormat outputFormat = OutputFormat::Text;
};

/// A schedule for a host that holds no context of this MLIR. It takes and gives
/// source, and knows all upstream dialects and passes. Any number of threads
/// may call `compile` at once: each call borrows a context of its own from a
/// pool that all compilers share.
class Compiler {
public:
  /// Copies `script`. Without one, `entryPoint` names a built-in sequence.
  explicit Compiler(std::optional<Source> script = std::nullopt,
                    StringRef entryPoint = {});

  /// Whether the script is valid. If not, `compile` returns `getStatus()`.
  explicit operator bool() const { return status.succeeded; }
  const Result &getStatus() const { return status; }

  Result compile(Source payload, const CompileOptions &options = {}) const;

private:
  std::optional<std::string> script;
  std::string scriptName, entryPoint;
  Result status;
};

} // namespace mlir::hone

#endif // HONE_EMBEDDING_COMPILER_H
