//===- Schedule.h - A script, ready to apply --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_EMBEDDING_SCHEDULE_H
#define HONE_EMBEDDING_SCHEDULE_H

#include "hone/Embedding/Result.h"
#include "hone/Embedding/Source.h"

namespace mlir::hone {

struct ApplyOptions {
  /// One for each `!transform.param<i64>` that follows the first argument of
  /// the entry point.
  ArrayRef<int64_t> parameters;
  bool collectRemarks = true;
  bool measureFigures = true;
  /// Verify the payload before and after. A rewrite may crash on invalid IR.
  bool verify = true;
};

/// A verified transform script, linked with the built-in sequences that it
/// declares. Apply it to any number of payloads in its context, which must
/// outlive it. Diagnostics are returned, and reach no other handler.
///
/// An empty `entryPoint` means `hone_pipeline` among the built-in sequences,
/// and `__transform_main` in a script. Options of its Hone ops may follow after
/// a space, as in "hone_pipeline alignment=128".
class Schedule {
public:
  static Schedule getShipped(MLIRContext *context, StringRef entryPoint = {});
  static Schedule parse(MLIRContext *context, Source script,
                        StringRef entryPoint = {});
  /// Copies `script`.
  static Schedule get(ModuleOp script, StringRef entryPoint = {});

  /// Whether the script is valid. If not, `apply` returns `getStatus()`.
  explicit operator bool() const { return status.succeeded; }
  const Result &getStatus() const { return status; }

  /// Transforms `payload` in place. The figures are those of the closest
  /// isolated op, such as a function or a module, that is or holds it. After a
  /// failure it keeps the edits of the transform ops that succeeded.
  Result apply(Operation *payload, const ApplyOptions &options = {}) const;

private:
  Schedule(MLIRContext *context, StringRef entryPoint,
           function_ref<OwningOpRef<ModuleOp>()> createScript);

  OwningOpRef<ModuleOp> script;
  Operation *entry = nullptr;
  Result status;
};

} // namespace mlir::hone

#endif // HONE_EMBEDDING_SCHEDULE_H
