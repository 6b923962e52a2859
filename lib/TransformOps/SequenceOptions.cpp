//===- SequenceOptions.cpp - Options of whole sequences -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/SequenceOptions.h"
#include "hone/TransformOps/HoneOps.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::hone;

using transform::NamedSequenceOp;

// An option is defined once, as an attribute of the op that takes it.

/// Drops the diagnostics of this thread while `callback` runs.
static void runSilently(MLIRContext *context, function_ref<void()> callback) {
  ScopedDiagnosticHandler handler(
      context, [thread = llvm::get_threadid()](Diagnostic &) {
        return success(llvm::get_threadid() == thread);
      });
  callback();
}

FailureOr<DictionaryAttr> hone::parseSequenceOptions(StringRef text,
                                                     Location loc) {
  Builder builder(loc.getContext());
  NamedAttrList options;
  while (!(text = text.ltrim()).empty()) {
    std::string name =
        text.take_until([](char c) { return c == '=' || llvm::isSpace(c); })
            .str();
    text = text.drop_front(name.size());
    if (name.empty())
      return emitError(loc, "expected the name of an option before '")
             << text << "'";
    llvm::replace(name, '-', '_');
    Attribute value = builder.getUnitAttr();
    if (text.consume_front("=")) {
      size_t length = 0;
      runSilently(loc.getContext(), [&] {
        value = parseAttribute(text, loc.getContext(), {}, &length);
      });
      // The parser also takes the space after an attribute.
      if (!value || (length < text.size() && !llvm::isSpace(text[length - 1]) &&
                     !llvm::isSpace(text[length]))) {
        length = text.take_until(llvm::isSpace).size();
        value = builder.getStringAttr(text.take_front(length));
      }
      text = text.drop_front(length);
    }
    options.set(name, value);
  }
  return options.getDictionary(loc.getContext());
}

SetVector<Operation *> hone::findReachableSequences(NamedSequenceOp entry) {
  SetVector<Operation *> reached;
  reached.insert(entry);
  SymbolTableCollection tables;
  for (size_t next = 0; next < reached.size(); ++next)
    if (auto uses = SymbolTable::getSymbolUses(&reached[next]->getRegion(0)))
      for (SymbolTable::SymbolUse use : *uses) {
        Operation *symbol = tables.lookupNearestSymbolFrom(
            entry, use.getSymbolRef().getRootReference());
        if (isa_and_nonnull<NamedSequenceOp, ModuleOp>(symbol))
          reached.insert(symbol);
      }
  return reached;
}

/// The attributes that `value` may stand for. Null leaves a flag unset.
static SmallVector<Attribute> getSpellings(Attribute value) {
  Builder builder(value.getContext());
  SmallVector<Attribute> spellings = {value};
  if (isa<UnitAttr>(value))
    spellings.push_back(builder.getBoolAttr(true));
  if (auto flag = dyn_cast<BoolAttr>(value))
    spellings.push_back(flag.getValue() ? builder.getUnitAttr() : nullptr);
  if (auto text = dyn_cast<StringAttr>(value)) {
    std::string name = text.str();
    llvm::replace(name, '-', '_');
    if (std::optional<bufferization::LayoutMapOption> layout =
            bufferization::symbolizeLayoutMapOption(
                llvm::convertToCamelFromSnakeCase(name,
                                                  /*capitalizeFirst=*/true)))
      spellings.push_back(
          bufferization::LayoutMapOptionAttr::get(value.getContext(), *layout));
  }
  return spellings;
}

static LogicalResult setOption(Operation *op, NamedAttribute option,
                               Location loc) {
  for (Attribute value : getSpellings(option.getValue())) {
    // The op stores an attribute of the wrong kind as null, so only a flag may
    // be unset.
    if (!value) {
      op->setInherentAttr(option.getName(), UnitAttr::get(op->getContext()));
      if (!*op->getInherentAttr(option.getName()))
        break;
    }
    op->setInherentAttr(option.getName(), value);
    if (*op->getInherentAttr(option.getName()) == value)
      return verify(op, /*verifyRecursively=*/false);
  }
  return emitError(loc) << "the option " << option.getName().getValue()
                        << " of " << op->getName() << " cannot be "
                        << option.getValue();
}

LogicalResult hone::applySequenceOptions(NamedSequenceOp entry,
                                         DictionaryAttr options, Location loc) {
  llvm::MapVector<StringAttr, SmallVector<Operation *>> opsOf;
  for (Operation *sequence : findReachableSequences(entry))
    sequence->walk([&](Operation *op) {
      if (op->hasTrait<OnlyKnownOptions>() &&
          !isa<MeasureOp, ExpectAtMostOp>(op))
        for (StringAttr name : op->getName().getAttributeNames())
          opsOf[name].push_back(op);
    });
  for (NamedAttribute option : options) {
    auto *found = opsOf.find(option.getName());
    if (found == opsOf.end()) {
      InFlightDiagnostic error = emitError(loc)
                                 << "no step of the sequence has the option '"
                                 << option.getName().getValue() << "'";
      for (auto [index, name] : llvm::enumerate(llvm::make_first_range(opsOf)))
        error << (index ? ", " : "; expected one of ") << name.getValue();
      return error;
    }
    for (Operation *op : found->second)
      if (failed(setOption(op, option, loc)))
        return failure();
  }
  return success();
}
