//===- Result.cpp - What applying a schedule gave -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Embedding/Result.h"

using namespace mlir;
using namespace mlir::hone;

static Message::Kind getKind(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    return Message::Kind::Error;
  case DiagnosticSeverity::Warning:
    return Message::Kind::Warning;
  case DiagnosticSeverity::Remark:
    return Message::Kind::Remark;
  case DiagnosticSeverity::Note:
    return Message::Kind::Note;
  }
  llvm_unreachable("unknown severity");
}

StringRef hone::stringify(Message::Kind kind) {
  constexpr StringLiteral names[] = {"error", "warning", "remark",
                                     "note",  "stays",   "changed"};
  return names[llvm::to_underlying(kind)];
}

Message::Message(Kind kind, std::string text, Location location)
    : Message(kind, std::move(text)) {
  if (auto position = location->findInstanceOf<FileLineColLoc>()) {
    file = position.getFilename().str();
    line = position.getLine();
    column = position.getColumn();
  }
}

Message::Message(const Diagnostic &diagnostic)
    : Message(getKind(diagnostic.getSeverity()), diagnostic.str(),
              diagnostic.getLocation()) {
  for (const Diagnostic &note : diagnostic.getNotes())
    notes.emplace_back(note);
}

Message::Message(const Remark &remark, StringRef rewriteName)
    : Message(remark.isMissed ? Kind::Stays : Kind::Changed, remark.message,
              remark.location) {
  for (const Remark::Note &note : remark.notes)
    notes.emplace_back(Kind::Note, note.message, note.location);
  rewrite = rewriteName;
  if (remark.function)
    function = remark.function.str();
  remedy = remark.suggestion;
}

std::string Message::str() const {
  std::string printed;
  llvm::raw_string_ostream os(printed);
  if (line)
    os << file << ':' << line << ':' << column << ": ";
  else if (!file.empty())
    os << file << ": ";
  os << stringify(kind) << ": " << text;
  if (!remedy.empty())
    os << "; " << remedy;
  if (!rewrite.empty())
    os << " [" << rewrite << ']';
  for (const Message &note : notes)
    os << '\n' << note.str();
  return printed;
}

Result Result::getError(const Twine &text) {
  Result result;
  result.diagnostics.emplace_back(Message::Kind::Error, text.str());
  return result;
}

std::string Result::describeDiagnostics() const {
  std::string printed;
  for (const Message &diagnostic : diagnostics)
    printed += diagnostic.str() + '\n';
  return printed;
}
