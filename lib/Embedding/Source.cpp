//===- Source.cpp - Reads text or bytecode --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Embedding/Source.h"

#include "Transforms/Utils/RunRewrite.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::hone;

/// The generic form takes two brackets for a region; the rest is for types and
/// attributes. So a payload meets the limit on regions first.
static constexpr size_t kMaxBracketDepth = 4 * kMaxNestingDepth;

/// The offset of the first bracket that is too deep. MLIR's parser recurses
/// on brackets without a limit.
static std::optional<size_t> findBracketDepthOverflow(StringRef text) {
  SmallVector<char> open;
  for (size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
    case '"':
      while (++at < text.size() && text[at] != '"')
        at += text[at] == '\\';
      break;
    case '/':
      if (text.substr(at).starts_with("//"))
        at = std::min(text.find_first_of("\r\n", at), text.size());
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      open.push_back(text[at]);
      if (open.size() > kMaxBracketDepth)
        return at;
      break;
    case '>':
      // Arrows and comparisons close nothing.
      if (!open.empty() && open.back() == '<' && text[at - 1] != '-')
        open.pop_back();
      break;
    case ')':
    case ']':
    case '}':
      while (!open.empty() && open.pop_back_val() == '<')
        ;
      break;
    }
  }
  return std::nullopt;
}

static LogicalResult checkText(Source source, MLIRContext *context) {
  StringRef text = source.contents;
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return emitError(FileLineColLoc::get(context, source.name, 1, 1),
                     "expected UTF-8, but the text starts with the byte order "
                     "mark of UTF-16");
  std::optional<size_t> offset = findBracketDepthOverflow(text);
  if (!offset)
    return success();
  StringRef before = text.take_front(*offset);
  return emitError(FileLineColLoc::get(context, source.name,
                                       before.count('\n') + 1,
                                       before.size() - before.rfind('\n')))
         << "brackets nest deeper than the limit of " << kMaxBracketDepth;
}

static OwningOpRef<ModuleOp> parseUnchecked(Source source,
                                            MLIRContext *context) {
  // The lexer needs a final zero, and resources in bytecode their alignment.
  auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      source.contents.size(), source.name, llvm::Align(4096));
  llvm::copy(source.contents, buffer->getBufferStart());
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(buffer), SMLoc());

  // The typed overload would verify the module that it wraps loose ops in.
  Block ops;
  LocationAttr start;
  ParserConfig config(context, /*verifyAfterParse=*/false);
  if (failed(parseSourceFile(sources, &ops, config, &start)))
    return nullptr;
  if (llvm::hasSingleElement(ops))
    if (auto module = dyn_cast<ModuleOp>(ops.front())) {
      module->remove();
      return module;
    }
  OwningOpRef<ModuleOp> module = ModuleOp::create(start);
  Block::OpListType &body = module->getBody()->getOperations();
  body.splice(body.end(), ops.getOperations());
  return module;
}

OwningOpRef<ModuleOp> hone::parseSource(Source source, MLIRContext *context) {
  source.contents.consume_front("\xEF\xBB\xBF");
  if (!isBytecode(llvm::MemoryBufferRef(source.contents, source.name)) &&
      failed(checkText(source, context)))
    return nullptr;
  return parseUnchecked(source, context);
}
