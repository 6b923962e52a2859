//===- HostIsolation.h - Keeps faults from the host -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_EMBEDDING_HOSTISOLATION_H
#define HONE_LIB_EMBEDDING_HOSTISOLATION_H

#include "hone/Embedding/Result.h"
#include "llvm/Support/ProgramStack.h"

#include <thread>

namespace mlir::hone {

/// While it lives, this thread's diagnostics go to `messages` and nowhere else.
class DiagnosticCollector : ScopedDiagnosticHandler {
public:
  DiagnosticCollector(MLIRContext *context, std::vector<Message> &messages)
      : ScopedDiagnosticHandler(context) {
    // MLIR's parallel loops pass theirs to the thread that started them.
    setHandler([&messages,
                owner = std::this_thread::get_id()](Diagnostic &diagnostic) {
      if (std::this_thread::get_id() != owner)
        return failure();
      messages.emplace_back(diagnostic);
      return success();
    });
  }
};

/// Calls `callback` on a stack that fits the deepest input that Hone accepts,
/// which that of the caller's thread need not.
inline void runOnLargeStack(function_ref<void()> callback) {
  llvm::runOnNewStack(32 << 20, callback);
}

} // namespace mlir::hone

#endif // HONE_LIB_EMBEDDING_HOSTISOLATION_H
