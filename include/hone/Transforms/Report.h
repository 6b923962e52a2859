//===- Report.h - What a rewrite reports ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_REPORT_H
#define HONE_TRANSFORMS_REPORT_H

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"

#include <optional>
#include <string>

namespace mlir::hone {

/// Why an allocation, copy, check or carried value stays, or what was changed.
struct Remark {
  struct Note {
    Location location;
    std::string message;

    bool operator==(const Note &other) const = default;
  };

  /// A `tensor.empty` that an earlier rewrite may have given a remark for.
  struct EmptyTensor {
    const Operation *op;
    Location location;
  };

  Remark(Operation *op, bool isMissed);

  /// The op that the remark is about. Later rewrites may erase it: compare it,
  /// but do not look at it.
  const Operation *op;
  OperationName opName;
  Location location;
  /// The enclosing function.
  StringAttr function;
  /// False for a change that was made.
  bool isMissed;
  /// False if the program needs what stays. Such a remark is emitted as an
  /// analysis.
  bool isActionable = true;
  std::string message;
  /// What the author could change, if anything.
  std::string suggestion;
  /// The blocking ops.
  SmallVector<Note, 2> notes;
  /// The empty tensor whose staying is the deeper cause, if any.
  std::optional<EmptyTensor> emptyTensor;

  void addNote(Location at, const Twine &text) {
    notes.push_back({at, text.str()});
  }
};

/// The name of the function that `op` is or is in, or null.
StringAttr getFunctionName(Operation *op);

/// `location` as file:line:column where it has one.
std::string describeLocation(Location location);

/// Collects the remarks and the error of one application of a rewrite.
class Report {
public:
  /// Keeps remarks if `context` has Hone's remarks enabled or a `RemarkLog`, or
  /// if `collectRemarks` is set. `rewriteName` must outlive the context.
  Report(MLIRContext *context, StringRef rewriteName,
         bool collectRemarks = false);

  StringRef getRewriteName() const { return rewriteName; }
  bool areRemarksRequested() const { return collectRemarks; }

  /// Records why `op` stays. `describe` runs only if somebody asked.
  void addMissedRemark(Operation *op, function_ref<void(Remark &)> describe) {
    if (collectRemarks)
      describe(remarks.emplace_back(op, /*isMissed=*/true));
  }

  void addMissedRemark(Operation *op, const Twine &message,
                       StringRef suggestion = {}) {
    addMissedRemark(op, [&](Remark &remark) {
      remark.message = message.str();
      remark.suggestion = suggestion;
    });
  }

  /// Records a change to `op`, which must still exist.
  void addPassedRemark(Operation *op, const Twine &message) {
    if (collectRemarks)
      remarks.emplace_back(op, /*isMissed=*/false).message = message.str();
  }

  /// Rejects the request because of the payload op `payloadOp`. The rewrite
  /// must not have edited anything.
  LogicalResult emitSilenceableError(Operation *payloadOp,
                                     const Twine &message);

  ArrayRef<Remark> getRemarks() const { return remarks; }

  /// The rejection as an error at `requestLoc`, with a note at the payload op.
  std::optional<Diagnostic> getError(Location requestLoc) const;

  /// Sends the remarks to MLIR's remark engine, in the category "hone".
  void emitRemarks() const;

private:
  StringRef rewriteName;
  bool collectRemarks;
  SmallVector<Remark, 0> remarks;
  std::optional<Remark::Note> rejection;
};

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_REPORT_H
