//===- ContextPool.h - Contexts to reuse ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_EMBEDDING_CONTEXTPOOL_H
#define HONE_LIB_EMBEDDING_CONTEXTPOOL_H

#include "hone/Embedding/Schedule.h"

#include <map>

namespace mlir::hone {

/// A context with all dialects, and the schedules that were parsed in it.
class PooledContext {
public:
  /// Calls `callback` on a large stack, with a context that no other thread
  /// uses.
  static void withContext(function_ref<void(PooledContext &)> callback);

  MLIRContext *get() { return &context; }

  /// Parses each script once.
  const Schedule &getSchedule(std::optional<Source> script,
                              StringRef entryPoint);

  OwningOpRef<ModuleOp> parsePayload(Source payload);

private:
  struct Pool;

  explicit PooledContext(const DialectRegistry &registry);
  bool shouldDiscard();

  MLIRContext context;
  /// By whether there is a script, its contents and name, and the entry point.
  std::map<std::tuple<bool, std::string, std::string, std::string>, Schedule>
      schedules;
  /// An estimate of what the context has kept of its inputs.
  size_t retainedBytes = 0;
};

} // namespace mlir::hone

#endif // HONE_LIB_EMBEDDING_CONTEXTPOOL_H
