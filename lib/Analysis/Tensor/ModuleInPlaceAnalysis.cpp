//===- ModuleInPlaceAnalysis.cpp - In-place plans across calls ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/ModuleInPlaceAnalysis.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/InPlaceAnalysis.h"
#include "Support/GraphAlgorithms.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace mlir::hone;
using bufferization::BufferizationDialect;

std::optional<bool> hone::getWritableAttr(Value value) {
  auto attr = dyn_cast_if_present<BoolAttr>(
      getArgumentAttr(value, BufferizationDialect::kWritableAttrName));
  return attr ? std::optional(attr.getValue()) : std::nullopt;
}

/// Whether `root` should write to the buffer of a tensor that it captures. This
/// only saves copies: whoever bufferizes the rest takes `to_buffer` for a
/// write.
static bool isProfitableToWriteInPlace(Value captured, Operation *root,
                                       IncrementalDominanceInfo &dominance) {
  constexpr unsigned kMaxSteps = 32;
  if (captured.getDefiningOp<tensor::EmptyOp>())
    return true;
  Operation *ancestor = root;
  while (ancestor->getBlock() != captured.getParentBlock()) {
    if (ancestor->getParentRegion() == captured.getParentRegion() ||
        mayRepeatRegions(ancestor->getParentOp()))
      return false;
    ancestor = ancestor->getParentOp();
  }
  unsigned steps = 0;
  for (Operation *user : captured.getUsers()) {
    if (root->isAncestor(user) || isa<tensor::DimOp>(user))
      continue;
    user = ancestor->getBlock()->findAncestorOpInBlock(*user);
    if (++steps > kMaxSteps || !user ||
        !dominance.isBeforeInBlock(user, ancestor))
      return false;
  }
  for (steps = 0; steps < kMaxSteps; ++steps) {
    Operation *op = captured.getDefiningOp();
    if (!op)
      return getWritableAttr(captured).value_or(true);
    if (auto toTensor = dyn_cast<bufferization::ToTensorOp>(op))
      return toTensor.getWritable();
    if (!isa<tensor::ExtractSliceOp>(op) && !isReshape(op))
      return !op->hasTrait<OpTrait::ConstantLike>();
    captured = op->getOperand(0);
  }
  return false;
}

static TensorFunctionSummary
summarizeDeclaration(FunctionOpInterface function) {
  TensorFunctionSummary summary;
  TensorFunctionSummary::Result result;
  for (auto [position, type] : llvm::enumerate(function.getArgumentTypes())) {
    auto access = function.getArgAttrOfType<StringAttr>(
        position, BufferizationDialect::kBufferAccessAttrName);
    auto writable = function.getArgAttrOfType<BoolAttr>(
        position, BufferizationDialect::kWritableAttrName);
    // A callee that only writes may still leave some elements as they are.
    summary.arguments.push_back(
        {!access || access != "none",
         (!access || access.getValue().contains("write")) &&
             (!writable || writable.getValue())});
    if (isa<TensorType>(type))
      result.arguments.push_back(position);
  }
  if (result.arguments.size() + function.getNumResults() >
      VirtualBuffers::kMaxAliasEdges)
    result = {.equivalentArgument = {},
              .arguments = {},
              .results = {},
              .isWritable = false,
              .isSaturated = true};
  for (auto [position, type] : llvm::enumerate(function.getResultTypes())) {
    bool isTensorResult = isa<TensorType>(type);
    summary.results.push_back(isTensorResult ? result
                                             : TensorFunctionSummary::Result());
    if (isTensorResult && !result.isSaturated)
      result.results.push_back(position);
  }
  return summary;
}

/// The best that a recursive function could be: it touches nothing, and returns
/// its arguments in order.
static TensorFunctionSummary
getOptimisticSummary(FunctionOpInterface function) {
  TensorFunctionSummary summary;
  summary.arguments.resize(function.getNumArguments());
  DenseMap<Type, SmallVector<unsigned, 1>> unclaimed;
  for (unsigned position : llvm::reverse(llvm::seq(function.getNumArguments())))
    unclaimed[function.getArgumentTypes()[position]].push_back(position);
  for (Type type : function.getResultTypes()) {
    TensorFunctionSummary::Result &result = summary.results.emplace_back();
    if (isa<TensorType>(type) && !unclaimed[type].empty())
      result.equivalentArgument = unclaimed[type].pop_back_val();
  }
  return summary;
}

/// Weakens `assumed` until it allows for `found`. Returns whether it changed.
static bool joinSummaries(TensorFunctionSummary &assumed,
                          const TensorFunctionSummary &found) {
  bool changed = false;
  auto update = [&](auto &field, auto value) {
    changed |= field != value;
    field = value;
  };
  auto unite = [&](SmallVector<unsigned, 1> &field, ArrayRef<unsigned> more) {
    SmallVector<unsigned, 1> united;
    std::set_union(field.begin(), field.end(), more.begin(), more.end(),
                   std::back_inserter(united));
    update(field, united);
  };
  for (auto [old, now] : llvm::zip(assumed.arguments, found.arguments)) {
    update(old.isRead, old.isRead || now.isRead);
    update(old.isWritten, old.isWritten || now.isWritten);
  }
  for (auto [old, now] : llvm::zip(assumed.results, found.results)) {
    if (old.equivalentArgument &&
        old.equivalentArgument != now.equivalentArgument) {
      // What was found may be an echo of the wrong guess.
      update(old.equivalentArgument, std::optional<unsigned>());
      continue;
    }
    unite(old.arguments, now.arguments);
    unite(old.results, now.results);
    update(old.isWritable, old.isWritable && now.isWritable);
    update(old.isSaturated, old.isSaturated || now.isSaturated);
  }
  return changed;
}

void ModuleInPlaceAnalysis::addScope(Operation *root, bool convertsSignature) {
  indexOf[root] = scopes.size();
  scopes.push_back(
      std::make_unique<BufferizationScope>(root, convertsSignature));
}

BufferizationScope *
ModuleInPlaceAnalysis::lookupCallee(Operation *user, FlatSymbolRefAttr name) {
  auto found = indexOf.find(
      effects.getSymbolTables().lookupNearestSymbolFrom(user, name.getAttr()));
  if (found == indexOf.end() || !scopes[found->second]->convertsSignature)
    return nullptr;
  return scopes[found->second].get();
}

InPlaceAnalysisResult
ModuleInPlaceAnalysis::plan(BufferizationScope &scope,
                            IncrementalDominanceInfo &dominance) {
  auto getSummary = [&](func::CallOp call) -> const TensorFunctionSummary * {
    BufferizationScope *callee = lookupCallee(call);
    return callee ? &callee->plan.summary : nullptr;
  };
  auto isWritable = [&](Value value) {
    if (isa<FunctionOpInterface>(scope.root))
      return getWritableAttr(value).value_or(true);
    return isProfitableToWriteInPlace(value, scope.root, dominance);
  };
  scope.graph.emplace(*scope.order, getSummary, analysisState, effects);
  LDBG("hone-in-place") << "analysing the scope at " << scope.root->getLoc();
  InPlaceOptions options{isWritable, getSummary, effects,
                         !scope.callers.empty()};
  return InPlaceAnalysis(*scope.graph, options).run();
}

void ModuleInPlaceAnalysis::compute() {
  FunctionGraph graph;
  for (BufferizationScope &scope : getScopes())
    scope.callers.clear();
  for (auto [index, scope] : llvm::enumerate(getScopes())) {
    auto function = dyn_cast<FunctionOpInterface>(scope.root);
    if (function && function.isExternal()) {
      scope.plan.summary = summarizeDeclaration(function);
      continue;
    }
    const ProgramOrder &order =
        scope.order.emplace(scope.root, TensorUseDefGraph::shouldNumberOp);
    for (ProgramIndex point : llvm::seq<ProgramIndex>(1, order.size())) {
      auto call = dyn_cast<func::CallOp>(order[point].op);
      if (BufferizationScope *callee =
              call && hasTensors(call) ? lookupCallee(call) : nullptr) {
        callee->callers.emplace_back(&scope, point);
        graph.addCall(index, indexOf[callee->root]);
      }
    }
  }

  IncrementalDominanceInfo dominance;
  graph.forEachSCCBottomUp(scopes.size(), [&](ArrayRef<unsigned> component,
                                              bool isRecursive) {
    if (!isRecursive) {
      if (BufferizationScope &scope = *scopes[component.front()]; scope.order)
        scope.plan = plan(scope, dominance);
      return;
    }
    for (unsigned index : component)
      scopes[index]->plan.summary =
          getOptimisticSummary(cast<FunctionOpInterface>(scopes[index]->root));
    graph.iterateToFixedPoint(component, [&](unsigned index) {
      BufferizationScope &scope = *scopes[index];
      InPlaceAnalysisResult found = plan(scope, dominance);
      std::swap(found.summary, scope.plan.summary);
      bool changed = joinSummaries(found.summary, scope.plan.summary);
      scope.plan = std::move(found);
      return changed;
    });
  });
}
