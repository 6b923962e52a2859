//===- Bufferize.cpp - From tensors to buffers ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/Bufferize.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Transforms/Bufferize/BufferizationRewriter.h"
#include "Transforms/Bufferize/CustomTypeConverter.h"
#include "Transforms/Utils/DefinitionMotion.h"
#include "hone/Interfaces/BufferCallbacks.h"
#include "hone/Transforms/DropDeadLoopCycles.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/Interfaces/MaskingOpInterface.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::hone;

Attribute BufferizeOptions::getMemorySpace(Type tensor) const {
  auto ranked = dyn_cast<RankedTensorType>(tensor);
  if (useEncodingForMemorySpace && ranked && ranked.getEncoding())
    return ranked.getEncoding();
  const auto &callback = getBufferCallbacks(tensor.getContext()).getMemorySpace;
  return defaultMemorySpace || !callback ? defaultMemorySpace
                                         : callback(cast<TensorType>(tensor));
}

BaseMemRefType BufferizeOptions::getNewBufferType(Type tensor) const {
  return getIdentityType(tensor, getMemorySpace(tensor));
}

static std::string formatErrorPrefix(Operation *op) {
  return ("cannot bufferize '" + op->getName().getStringRef() + "': ").str();
}

static bool hasTensorSignature(func::FuncOp function) {
  auto isTensorType = llvm::IsaPred<TensorType>;
  return llvm::any_of(function.getArgumentTypes(), isTensorType) ||
         llvm::any_of(function.getResultTypes(), isTensorType);
}

static void addScopes(Operation *op, bool isInModule,
                      const BufferizeOptions &options,
                      ModuleInPlaceAnalysis &program) {
  if (isTransformOp(op) || !isOpAllowed(op))
    return;
  if (op->hasTrait<OpTrait::SymbolTable>()) {
    for (Operation &child : op->getRegion(0).getOps())
      addScopes(&child, /*isInModule=*/true, options, program);
    return;
  }
  auto function = dyn_cast<func::FuncOp>(op);
  program.addScope(
      op, function && hasTensorSignature(function) &&
              options.bufferizeFunctionBoundaries.value_or(isInModule));
}

/// Rejects to convert a global without its users, or those without it.
static LogicalResult checkGlobals(const Targets &targets, Report &report) {
  SetVector<Operation *> modules;
  for (Operation *root : targets.getRoots())
    if (Operation *module = SymbolTable::getNearestSymbolTable(root);
        module &&
        root->getContext()->getLoadedDialect<ml_program::MLProgramDialect>())
      modules.insert(module);
  for (Operation *module : modules) {
    DenseMap<Attribute, Operation *> globals;
    for (auto global : module->getRegion(0).getOps<ml_program::GlobalOp>()) {
      if (!global.getValue() && targets.contains(global))
        return report.emitSilenceableError(
            global, formatErrorPrefix(global) + "it has no initial value");
      globals[SymbolRefAttr::get(global)] = global;
    }
    if (globals.empty())
      continue;
    for (SymbolTable::SymbolUse use :
         SymbolTable::getSymbolUses(&module->getRegion(0))
             .value_or(SymbolTable::UseRange({}))) {
      Operation *global = globals.lookup(use.getSymbolRef());
      Operation *user = use.getUser();
      if (global && targets.contains(global) !=
                        (targets.contains(user) &&
                         isa<bufferization::BufferizableOpInterface>(user)))
        return report.emitSilenceableError(
            user, formatErrorPrefix(user) +
                      "a global and all its users must be in the target and "
                      "have a bufferization model");
    }
  }
  return success();
}

/// Rejects targets that cannot be converted apart from what is around them.
static LogicalResult checkTargets(const Targets &targets,
                                  ModuleInPlaceAnalysis &program,
                                  Report &report) {
  CallSites callSites;
  for (Operation *root : targets.getRoots()) {
    if (hasTensors(root) &&
        (root->hasTrait<OpTrait::IsTerminator>() ||
         isa_and_nonnull<vector::MaskingOpInterface, InParallelOpInterface>(
             root->getParentOp())))
      return report.emitSilenceableError(
          root, formatErrorPrefix(root) +
                    "it is part of the op around it; target that op");
    if (!root->getParentOp() || !program.convertsSignature(root))
      continue;
    for (Operation *call : callSites.getDirectCalls(root))
      if (!targets.contains(call) || !isOpAllowed(call))
        return report.emitSilenceableError(
            call,
            "cannot change the signature of @" +
                cast<func::FuncOp>(root).getName() +
                ": a call of it is outside the target; target the module");
  }
  return success();
}

static LogicalResult checkType(Type type, Operation *op,
                               const BufferizeOptions &options,
                               Report &report) {
  auto tensor = dyn_cast<TensorType>(type);
  if (tensor && sparse_tensor::getSparseTensorEncoding(tensor))
    return report.emitSilenceableError(
        op,
        formatErrorPrefix(op) + "a tensor is sparse; run the sparsifier first");
  if (tensor && !BaseMemRefType::isValidElementType(tensor.getElementType()))
    return report.emitSilenceableError(
        op, formatErrorPrefix(op) + llvm::formatv("a memref cannot hold {0}",
                                                  tensor.getElementType())
                                        .str());
  if (Attribute space = tensor ? options.getMemorySpace(tensor) : nullptr;
      space && isa<BuiltinDialect>(space.getDialect()) &&
      !isa<IntegerAttr, StringAttr, DictionaryAttr>(space))
    return report.emitSilenceableError(
        op, formatErrorPrefix(op) +
                llvm::formatv("{0} is no valid memory space", space).str());
  return success();
}

static LogicalResult checkOp(Operation *op, TensorOpKind kind,
                             ModuleInPlaceAnalysis &program,
                             const BufferizeOptions &options, Report &report) {
  if (auto address = dyn_cast<func::ConstantOp>(op))
    if (program.lookupCallee(op, address.getValueAttr()))
      return report.emitSilenceableError(
          op, formatErrorPrefix(op) +
                  "it takes the address of a function with tensors");
  if (kind == TensorOpKind::Unknown && op->getNumSuccessors())
    return report.emitSilenceableError(
        op,
        formatErrorPrefix(op) +
            "only a branch that forwards all block arguments can pass buffers");
  if (kind == TensorOpKind::Unknown && !options.allowUnknownOps &&
      isOpAllowed(op) && !isa<func::CallOp>(op)) {
    bool canLower = op->hasTrait<OpTrait::Elementwise>() ||
                    isa<linalg::PackOp, linalg::UnPackOp>(op);
    return report.emitSilenceableError(
        op, formatErrorPrefix(op) + "it has no bufferization model; " +
                (canLower ? "run transform.hone.prepare_tensors first"
                          : "lower it first, or set allow_unknown_ops"));
  }
  if (kind != TensorOpKind::Bufferizable)
    return success();
  // Only the verifier of the op on buffers checks this.
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
    for (auto [stated, size] : llvm::zip_equal(
             expand.getStaticOutputShape(), expand.getResultType().getShape()))
      if (ShapedType::isStatic(size) && ShapedType::isStatic(stated) &&
          stated != size)
        return report.emitSilenceableError(
            op,
            formatErrorPrefix(op) + "its output_shape contradicts its type");
  if (hasNegativePadding(op))
    return report.emitSilenceableError(
        op, formatErrorPrefix(op) + "a padding amount is negative; run "
                                    "transform.hone.prepare_tensors first");
  if (llvm::any_of(
          op->getRegions(),
          [](Region &region) { return !llvm::hasNItemsOrLess(region, 1); }) &&
      !cast<bufferization::BufferizableOpInterface>(op)
           .supportsUnstructuredControlFlow())
    return report.emitSilenceableError(
        op, formatErrorPrefix(op) +
                "its model does not support regions with several blocks");
  return success();
}

static LogicalResult checkScope(BufferizationScope &scope,
                                ModuleInPlaceAnalysis &program,
                                const BufferizeOptions &options,
                                Report &report) {
  for (Value result :
       llvm::make_filter_range(scope.root->getResults(), [&](Value value) {
         return isTensor(value) &&
                !mayHaveSSADominance(*value.getParentRegion());
       }))
    for (Operation *user : result.getUsers())
      if (Operation *sibling =
              scope.root->getBlock()->findAncestorOpInBlock(*user);
          sibling && sibling->isBeforeInBlock(scope.root))
        return report.emitSilenceableError(
            user, formatErrorPrefix(user) +
                      "it comes before the definition of a "
                      "tensor that it uses, in a graph region");
  if (scope.convertsSignature) {
    FunctionType signature = cast<func::FuncOp>(scope.root).getFunctionType();
    for (Type type : llvm::concat<const Type>(signature.getInputs(),
                                              signature.getResults()))
      if (failed(checkType(type, scope.root, options, report)))
        return failure();
  }
  if (!scope.graph)
    return success();
  DenseSet<Type> checked;
  for (const TensorUseDefGraph::Node &node : scope.graph->nodes)
    if (checked.insert(node.type).second &&
        failed(checkType(node.type, bufferization::getOwnerOfValue(node.value),
                         options, report)))
      return failure();
  const ProgramOrder &order = *scope.order;
  for (ProgramIndex point : llvm::seq<ProgramIndex>(1, order.size()))
    if (order[point].kind == ProgramOrder::Step::Op &&
        failed(checkOp(order[point].op, scope.graph->kinds[point], program,
                       options, report)))
      return failure();
  if (!scope.plan.failure)
    return success();
  auto [op, conflict] = *scope.plan.failure;
  Remark remark(op, /*isMissed=*/true);
  describe(conflict, remark);
  return report.emitSilenceableError(op, formatErrorPrefix(op) +
                                             "it must write in place, but " +
                                             remark.message);
}

static void annotateInPlaceOperands(BufferizationScope &scope,
                                    Rewriter &rewriter) {
  const ProgramOrder &order = *scope.order;

  for (ProgramIndex point : llvm::seq<ProgramIndex>(1, order.size())) {
    Operation *op = order[point].op;
    SmallVector<StringRef> marks;
    for (UseId use : scope.graph->getUsesAt(point)) {
      OpOperand *operand = scope.graph->uses[use].operand;
      if (!operand || !isTensor(operand->get()))
        continue;
      marks.resize(op->getNumOperands(), "none");

      marks[operand->getOperandNumber()] =
          scope.plan.isCopied(use) ? "false" : "true";
    }
    if (!marks.empty())
      rewriter.modifyOpInPlace(op, [&] {
        op->setAttr("__inplace_operands_attr__",
                    rewriter.getStrArrayAttr(marks));
      });
  }
}

/// Whether moving `op` up cannot put its own writes before other reads.
static bool writesOnlyOwnTensors(Operation *op) {
  auto dps = dyn_cast<DestinationStyleOpInterface>(op);
  if (!dps)
    return !op->getNumRegions();
  return llvm::all_of(dps.getDpsInits(), [](Value init) {
    return init.hasOneUse() || init.getDefiningOp<tensor::EmptyOp>();
  });
}

/// Makes the edits that `scope`'s plan asks for. Returns whether there were
/// any.
static bool hoistConflictingReads(BufferizationScope &scope, Rewriter &rewriter,
                                  Report &report) {
  constexpr unsigned kMaxMovedOps = 32;
  for (OpOperand *read : scope.plan.racingReads) {
    auto shared = cast<BlockArgument>(read->get());
    auto forall = cast<LoopLikeOpInterface>(shared.getOwner()->getParentOp());
    rewriter.modifyOpInPlace(read->getOwner(), [&] {
      read->set(forall.getTiedLoopInit(shared)->get());
    });
  }
  bool changed = !scope.plan.racingReads.empty();
  IncrementalDominanceInfo order;
  Guards guards(order);
  for (const ReadHoistCandidate &hoist : scope.plan.hoists) {
    SmallVector<Value> values;
    for (Operation *reader : hoist.readers)
      llvm::append_range(values, reader->getResults());
    DefinitionMotion motion(values, hoist.write, order, guards, kMaxMovedOps);
    if (motion.getOps().empty() ||
        !llvm::all_of(motion.getOps(), writesOnlyOwnTensors) ||
        llvm::any_of(hoist.readers,
                     [](Operation *op) { return !op->getNumResults(); }))
      continue;
    motion.apply(rewriter);
    report.addPassedRemark(hoist.write, "moved a later read above this write");
    changed = true;
  }
  return changed;
}

/// Whether `scope` has more to convert than the materializations of an earlier
/// application.
static bool needsBufferization(BufferizationScope &scope) {
  if (scope.convertsSignature)
    return true;
  return llvm::any_of(llvm::enumerate(scope.graph->kinds), [&](auto entry) {
    Operation *op = (*scope.order)[entry.index()].op;
    if (auto toBuffer = dyn_cast_or_null<bufferization::ToBufferOp>(op))
      return op != scope.root &&
             toBuffer.getTensor()
                 .template getDefiningOp<bufferization::ToTensorOp>();
    return entry.value() == TensorOpKind::ControlFlow ||
           entry.value() == TensorOpKind::Call ||
           (entry.value() == TensorOpKind::Bufferizable &&
            !isa<bufferization::ToTensorOp>(op));
  });
}

LogicalResult hone::bufferize(Rewriter &rewriter, const Targets &filtered,
                              const BufferizeOptions &options, Report &report,
                              BufferizeResult &result) {
  // The analysis takes each op that the filter rejects for an unknown one.
  Targets targets(filtered.getUnfilteredRoots(), getRootAsScope);
  bufferization::BufferizationOptions modelOptions;
  ModuleInPlaceAnalysis program(modelOptions);
  for (Operation *root : targets.getRoots())
    addScopes(root, /*isInModule=*/false, options, program);
  if (failed(checkTargets(targets, program, report)) ||
      failed(checkGlobals(targets, report)))
    return failure();
  program.compute();
  for (BufferizationScope &scope : program.getScopes())
    if (failed(checkScope(scope, program, options, report)))
      return failure();
  CustomTypeConverter customTypes(options);
  DenseSet<Operation *> roots(llvm::from_range, targets.getRoots());
  for (BufferizationScope &scope : program.getScopes())
    customTypes.addTarget(scope.root,
                          options.bufferizeFunctionBoundaries.value_or(
                              !roots.contains(scope.root)));
  if (failed(customTypes.check(report)))
    return failure();
  if (options.testAnalysisOnly) {
    for (BufferizationScope &scope : program.getScopes())
      if (scope.graph)
        annotateInPlaceOperands(scope, rewriter);
    return success();
  }

  // A read may reach its tensor through a view or two, which move first.
  constexpr unsigned kMaxRounds = 3;
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    bool changed = false;
    for (BufferizationScope &scope : program.getScopes())
      changed |= hoistConflictingReads(scope, rewriter, report);
    if (!changed)
      break;
    program.compute();
  }

  LayoutInference layouts(program, options);
  BufferizationBuilder builder(rewriter, options);
  SmallVector<Operation *> ownerOps;
  DropDeadLoopCyclesOptions dropOptions;
  dropOptions.typeFilter = llvm::IsaPred<BaseMemRefType, TensorType>;
  dropOptions.dropDeadValues = dropOptions.eraseDeadOps = false;
  dropOptions.dropDuplicates = dropOptions.emitMissedRemarks = false;
  for (BufferizationScope &scope : program.getScopes()) {
    if (scope.graph && needsBufferization(scope)) {
      if (scope.order->hasUnreachableBlocks())
        (void)eraseUnreachableBlocks(builder.rewriter,
                                     scope.root->getRegions());
      BufferizationRewriter scopeRewriter(scope, program, layouts, builder);
      if (failed(scopeRewriter.run()))
        return failure();
      llvm::append_range(ownerOps, scopeRewriter.getOwners());
      dropOptions.dropDeadValues |= scopeRewriter.leavesSharedOutputs();
    }
    if (scope.convertsSignature) {
      auto function = cast<func::FuncOp>(scope.root);
      rewriter.modifyOpInPlace(
          function, [&] { function.setType(layouts.getSignature(scope)); });
    }
  }
  Report silent(rewriter.getContext(), "bufferize");
  if (!ownerOps.empty())
    (void)dropDeadLoopCycles(builder.rewriter, Targets(ownerOps), dropOptions,
                             silent);
  builder.finish(report, result);
  return customTypes.convert(rewriter);
}
