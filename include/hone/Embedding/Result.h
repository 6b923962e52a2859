//===- Result.h - What applying a schedule gave -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_EMBEDDING_RESULT_H
#define HONE_EMBEDDING_RESULT_H

#include "hone/Analysis/Metrics.h"
#include "hone/Analysis/Signatures.h"
#include "hone/Transforms/Report.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace mlir::hone {

/// A diagnostic or a remark. It holds no IR, so it may outlive its context.
struct Message {
  enum class Kind {
    Error,
    Warning,
    Remark,
    Note,
    /// Why an allocation, copy, check or carried value stays.
    Stays,
    /// What a rewrite changed.
    Changed,
  };

  Message(Kind kind, std::string text) : kind(kind), text(std::move(text)) {}
  Message(Kind kind, std::string text, Location location);
  explicit Message(const Diagnostic &diagnostic);
  Message(const Remark &remark, StringRef rewriteName);

  /// As a compiler would print it, with a line for each note.
  std::string str() const;

  Kind kind;
  std::string text;
  /// Empty and zero where the location names no file.
  std::string file;
  unsigned line = 0, column = 0;
  std::vector<Message> notes;

  /// For `Stays` and `Changed`: who says so, where, and what might help.
  std::string rewrite, function, remedy;
};

StringRef stringify(Message::Kind kind);

struct [[nodiscard]] Result {
  static Result getError(const Twine &text);

  explicit operator bool() const { return succeeded; }

  /// Nothing after a failure, if not asked for, or if it is not known.
  std::optional<int64_t> getFigure(Figure figure) const {
    return figures[llvm::to_underlying(figure)];
  }

  /// All diagnostics, as a compiler would print them.
  std::string describeDiagnostics() const;

  bool succeeded = false;
  std::vector<Message> diagnostics;
  /// In the order of the rewrites. A later one may remove what one left.
  std::vector<Message> remarks;
  std::array<std::optional<int64_t>, std::size(kFigureNames)> figures;

  /// The functions that write former results to arguments.
  std::vector<Signature> signatures;
  /// The IR afterwards, as text or bytecode. Only a `Compiler` fills it.
  std::string output;
};

} // namespace mlir::hone

#endif // HONE_EMBEDDING_RESULT_H
