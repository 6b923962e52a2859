//===- BuiltinSequences.cpp - The built-in sequences ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The interpreter copies every symbol of the dialect's library module into the
// module of an inline script, where users would see it and a second run would
// find it defined twice. So Hone adds no symbol to that module. Instead, an
// entry point that needs built-in sequences runs as a copy that is linked with
// them, and only then are they parsed.

#include "TransformOps/BuiltinSequences.h"
#include "Support/Workarounds.h"
#include "TransformOps/ApplyRewrite.h"
#include "TransformOps/SequenceOptions.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::hone;
using transform::NamedSequenceOp;
using transform::TransformDialect;

namespace {
struct Script {
  StringLiteral path;
  StringLiteral text;
};
using ScriptsBySequence = llvm::MapVector<StringRef, const Script *>;
} // namespace

static constexpr Script kScripts[] = {

#include "hone/TransformOps/Scripts.inc"
};

/// Marks the unnamed module, and the empty sequences in it, that stand for the
/// built-in ones where the interpreter searches for an entry point.
static constexpr StringLiteral kStubAttrName = "hone.stub";

/// The public sequences of all scripts, found without parsing them.
static const ScriptsBySequence &getBuiltinScripts() {
  static const ScriptsBySequence scripts = [] {
    ScriptsBySequence found;
    for (const Script &script : kScripts)
      for (StringRef rest :
           llvm::drop_begin(llvm::split(script.text, "named_sequence @")))
        found[rest.split('(').first] = &script;
    return found;
  }();
  return scripts;
}

static OwningOpRef<ModuleOp> createScriptModule(Location loc) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  (*module)->setAttr(TransformDialect::kWithNamedSequenceAttrName,
                     UnitAttr::get(loc.getContext()));
  return module;
}

/// All sequences in the scripts have such a name, also the private ones.
static bool hasReservedName(NamedSequenceOp sequence) {
  return sequence.getSymName().starts_with("hone_");
}

static bool isBuiltinDeclaration(NamedSequenceOp sequence) {
  return sequence->hasAttr(kStubAttrName) ||
         (sequence.isExternal() && hasReservedName(sequence));
}

/// An attribute with a dot in its name belongs to a dialect.
static DictionaryAttr getOptions(transform::IncludeOp include) {
  return DictionaryAttr::get(
      include.getContext(),
      llvm::filter_to_vector(
          include->getDiscardableAttrs(), [](NamedAttribute attribute) {
            return !attribute.getName().getValue().contains('.');
          }));
}

namespace {
/// Replaces the declarations of built-in sequences in a module by definitions.
class Linker {
public:
  explicit Linker(ModuleOp module) : module(module), symbols(module) {}

  LogicalResult link();

private:
  LogicalResult define(NamedSequenceOp declaration);
  void insertWithCallees(NamedSequenceOp sequence, ModuleOp file);
  ModuleOp parse(const Script &script);
  LogicalResult specialize(transform::IncludeOp include);

  ModuleOp module;
  SymbolTable symbols;
  SmallVector<NamedSequenceOp> pending;
  DenseMap<const Script *, OwningOpRef<ModuleOp>> parsed;
};
} // namespace

ModuleOp Linker::parse(const Script &script) {
  OwningOpRef<ModuleOp> &file = parsed[&script];
  // The tests verify the scripts.
  ParserConfig config(module.getContext(), /*verifyAfterParse=*/false);
  if (!file)
    file = parseSourceString<ModuleOp>(script.text, config, script.path);
  return file.get();
}

LogicalResult Linker::define(NamedSequenceOp declaration) {
  StringRef name = declaration.getSymName();
  const Script *script = getBuiltinScripts().lookup(name);
  if (!script)
    return emitError(declaration.getLoc())
           << "there is no built-in sequence @" << name << "; expected one of @"
           << llvm::join(llvm::make_first_range(getBuiltinScripts()), ", @");
  ModuleOp file = parse(*script);
  if (!file)
    return emitError(declaration.getLoc())
           << "@" << name << " needs transform ops that this tool lacks; "
           << "register MLIR's transform dialect extensions";

  auto definition = file.lookupSymbol<NamedSequenceOp>(name);
  if (definition.getFunctionType() != declaration.getFunctionType())
    return emitError(declaration.getLoc())
           << "expected @" << name << " to be declared with the type "
           << definition.getFunctionType();
  symbols.erase(declaration);
  insertWithCallees(definition, file);
  return success();
}

void Linker::insertWithCallees(NamedSequenceOp sequence, ModuleOp file) {
  NamedSequenceOp copy = sequence.clone();
  symbols.insert(copy);
  if (copy.isExternal())
    return pending.push_back(copy);
  auto uses = SymbolTable::getSymbolUses(&sequence.getBody());
  for (SymbolTable::SymbolUse use : *uses) {
    StringAttr callee = use.getSymbolRef().getRootReference();
    if (!symbols.lookup(callee))
      insertWithCallees(file.lookupSymbol<NamedSequenceOp>(callee), file);
  }
}

/// Lets `include` run copies of its sequences that have its attributes as
/// options.
LogicalResult Linker::specialize(transform::IncludeOp include) {
  auto callee =
      symbols.lookup<NamedSequenceOp>(include.getTarget().getRootReference());
  llvm::MapVector<StringAttr, Operation *> copies;
  for (Operation *sequence : findReachableSequences(callee))
    symbols.insert(copies[SymbolTable::getSymbolName(sequence)] =
                       sequence->clone());
  for (Operation *user : llvm::make_second_range(copies))
    user->walk([&](transform::IncludeOp nested) {
      nested.setTargetAttr(SymbolRefAttr::get(
          copies.lookup(nested.getTarget().getRootReference())));
    });
  auto copy = cast<NamedSequenceOp>(copies.front().second);
  include.setTargetAttr(SymbolRefAttr::get(copy));
  return applySequenceOptions(copy, getOptions(include), include.getLoc());
}

LogicalResult Linker::link() {
  SmallVector<transform::IncludeOp> withOptions;
  for (auto sequence : module.getOps<NamedSequenceOp>())
    sequence.walk([&](transform::IncludeOp include) {
      auto callee = symbols.lookup<NamedSequenceOp>(
          include.getTarget().getRootReference());
      if (callee && isBuiltinDeclaration(callee) &&
          !getOptions(include).empty())
        withOptions.push_back(include);
    });
  for (auto sequence : module.getOps<NamedSequenceOp>()) {
    if (isBuiltinDeclaration(sequence)) {
      pending.push_back(sequence);
      continue;
    }
    // A user's sequence keeps its callers, but gains none among ours.
    if (hasReservedName(sequence) &&
        failed(symbols.renameToUnique(sequence, {})))
      return failure();
  }
  while (!pending.empty())
    if (failed(define(pending.pop_back_val())))
      return failure();
  return success(llvm::all_of(withOptions, [&](transform::IncludeOp include) {
    return succeeded(specialize(include));
  }));
}

NamedSequenceOp hone::linkEntryPoint(NamedSequenceOp entry,
                                     OwningOpRef<ModuleOp> &linked) {
  SetVector<Operation *> reached = findReachableSequences(entry);
  bool needsLinking = false;
  for (Operation *symbol : reached)
    symbol->walk([&](NamedSequenceOp sequence) {
      needsLinking |= isBuiltinDeclaration(sequence);
    });
  if (!needsLinking)
    return entry;

  linked = createScriptModule(entry.getLoc());
  for (Operation *symbol : reached)
    linked->push_back(symbol->clone());
  auto copy = cast<NamedSequenceOp>(linked->getBody()->front());
  bool isBuiltin = isBuiltinDeclaration(entry);
  WalkResult status = linked->walk(
      [](ModuleOp module) -> WalkResult { return Linker(module).link(); });
  if (status.wasInterrupted())
    return nullptr;
  return isBuiltin ? linked->lookupSymbol<NamedSequenceOp>(entry.getSymName())
                   : copy;
}

static DiagnosedSilenceableFailure
applyEntryPoint(const transform::TransformOpInterface::Concept *, Operation *op,
                transform::TransformRewriter &rewriter,
                transform::TransformResults &results,
                transform::TransformState &state) {
  OwningOpRef<ModuleOp> linked;
  if (NamedSequenceOp entry = linkEntryPoint(cast<NamedSequenceOp>(op), linked))
    return entry.apply(rewriter, results, state);
  return DiagnosedSilenceableFailure::definiteFailure();
}

static ModuleOp findStubModule(TransformDialect &dialect) {
  for (auto module : dialect.getLibraryModule().getOps<ModuleOp>())
    if (module->hasAttr(kStubAttrName))
      return module;
  return nullptr;
}

void hone::loadLibrary(TransformDialect &dialect) {
  if (findStubModule(dialect))
    return;
  MLIRContext *context = dialect.getContext();
  ModuleOp library = dialect.getLibraryModule();
  ModuleOp stubs = createScriptModule(library.getLoc()).release();
  library.push_back(stubs);

  auto builder = OpBuilder::atBlockEnd(stubs.getBody());
  UnitAttr unit = builder.getUnitAttr();
  stubs->setAttr(kStubAttrName, unit);
  for (auto [name, script] : getBuiltinScripts()) {
    auto stub = NamedSequenceOp::create(
        builder, FileLineColLoc::get(context, script->path, 0, 0), name,
        transform::AnyOpType::get(context), TypeRange(),
        [](OpBuilder &builder, Location loc, BlockArgument) {
          transform::YieldOp::create(builder, loc);
        });
    stub.setArgAttr(0, TransformDialect::kArgReadOnlyAttrName, unit);
    stub->setAttr(kStubAttrName, unit);
  }

  patchEntryPointModel(context, applyEntryPoint);
  patchForeachModel(context, applyForeachWithCache);
}

ModuleOp hone::getBuiltinEntryPoints(MLIRContext *context) {
  return findStubModule(*context->getLoadedDialect<TransformDialect>());
}

LogicalResult hone::applyBuiltinSequence(StringRef name, StringRef options,
                                         Operation *payload) {
  ModuleOp stubs = getBuiltinEntryPoints(payload->getContext());
  OwningOpRef<ModuleOp> linked;
  NamedSequenceOp entry =
      linkEntryPoint(stubs.lookupSymbol<NamedSequenceOp>(name), linked);
  FailureOr<DictionaryAttr> parsed =
      parseSequenceOptions(options, payload->getLoc());
  if (!entry || failed(parsed) ||
      failed(applySequenceOptions(entry, *parsed, payload->getLoc())))
    return failure();
  return transform::applyTransforms(payload, entry, {},
                                    transform::TransformOptions(),
                                    /*enforceToplevelTransformOp=*/false);
}
