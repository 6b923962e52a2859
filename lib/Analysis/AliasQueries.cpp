//===- AliasQueries.cpp - Where values come from --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Analysis/AliasQueries.h"
#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/Tensor/TensorUseDefGraph.h"
#include "hone/Analysis/Targets.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::hone;

/// The function around `value`, or else the outermost op that is no module.
static Operation *getRoot(Value value) {
  Operation *op = bufferization::getOwnerOfValue(value);
  while (!isa<FunctionOpInterface>(op) && op->getParentOp() &&
         !op->getParentOp()->hasTrait<OpTrait::SymbolTable>())
    op = op->getParentOp();
  return op;
}

bool hone::isAnsweredLocally(Value value) {
  return isBuffer(value) ? bool(findOriginLocally(value))
                         : bool(value.getDefiningOp<linalg::LinalgOp>());
}

SmallVector<Value> hone::findDefinitions(ArrayRef<Value> tensors) {
  if (llvm::all_of(tensors, isAnsweredLocally))
    return llvm::to_vector(SetVector<Value>(llvm::from_range, tensors));
  llvm::MapVector<Operation *, SmallVector<Value>> tensorsOfRoot;
  for (Value tensor : tensors)
    tensorsOfRoot[getRoot(tensor)].push_back(tensor);

  bufferization::BufferizationOptions options;
  bufferization::AnalysisState analysisState(options);
  TransitiveEffects effects;
  SmallVector<Value> definitions;
  for (auto &[root, values] : tensorsOfRoot) {
    ProgramOrder order(root, TensorUseDefGraph::shouldNumberOp);
    TensorUseDefGraph graph(
        order, [](func::CallOp) { return nullptr; }, analysisState, effects);
    llvm::BitVector isSeen(graph.nodes.size());
    SmallVector<unsigned> worklist;
    for (Value tensor : llvm::reverse(values))
      if (std::optional<NodeId> node = graph.findNode(tensor))
        worklist.push_back(*node);
    while (!worklist.empty()) {
      unsigned index = worklist.pop_back_val();
      const TensorUseDefGraph::Node &node = graph.nodes[index];
      if (isSeen.test(index) || node.isUndefined)
        continue;
      isSeen.set(index);
      // The threads of a parallel loop write its results.
      bool defines = node.incoming.empty() ||
                     llvm::any_of(node.incoming, [&](EdgeId edge) {
                       const TensorUseDefGraph::Use &use =
                           graph.uses[graph.edges[edge].from];
                       return use.writes || !use.operand ||
                              graph.edges[edge].relation ==
                                  TensorUseDefGraph::Edge::Unknown;
                     });
      if (defines)
        definitions.push_back(node.value);
      else
        for (EdgeId edge : llvm::reverse(node.incoming))
          worklist.push_back(graph.uses[graph.edges[edge].from].node);
    }
  }
  return definitions;
}

static Operation *getScopeOf(Value value) {
  return getScope(value.getParentBlock()->getParentOp());
}

/// Calls `visit` for each scope of `buffers`, with the indices of those in it.
static void analyzeBuffers(
    ArrayRef<Value> buffers,
    function_ref<void(const BufferAnalysis &, ArrayRef<unsigned>)> visit) {
  llvm::MapVector<Operation *, SmallVector<unsigned>> byScope;
  for (auto [index, buffer] : llvm::enumerate(buffers))
    byScope[getScopeOf(buffer)].push_back(index);
  SmallVector<Operation *> scopes(llvm::make_first_range(byScope));
  BufferFunctionSummaries::analyze(scopes, [&](BufferAnalysis &analysis) {
    visit(analysis, byScope[analysis.origins.getScope()]);
    return false;
  });
}

SmallVector<Value> hone::findBufferOrigins(ArrayRef<Value> buffers) {
  if (buffers.size() == 1 && isAnsweredLocally(buffers.front()))
    return {findOriginLocally(buffers.front())};
  SetVector<Value> found;
  analyzeBuffers(buffers, [&](auto &analysis, ArrayRef<unsigned> indices) {
    const BufferOrigins &origins = analysis.origins;
    BitVector reached(origins.size());
    for (unsigned index : indices)
      if (auto base = origins.findBaseBuffer(buffers[index]))
        reached.set(*base);
      else
        found.insert(buffers[index]);
    origins.propagateBackward(reached);
    for (BaseId base : reached.set_bits())
      if (origins[base].ownOrigins)
        found.insert(origins[base].value);
  });
  return found.takeVector();
}

SmallVector<AliasResult> hone::compareAllocations(ArrayRef<Value> lhs,
                                                  ArrayRef<Value> rhs) {
  assert(lhs.size() == rhs.size() && "expected pairs of buffers");
  if (lhs.size() == 1 && getScopeOf(lhs.front()) == getScopeOf(rhs.front()))
    if (std::optional<AliasResult::Kind> result =
            compareOrigins(lhs.front(), rhs.front()))
      return {*result};
  SmallVector<AliasResult> results(lhs.size(), AliasResult::MayAlias);
  analyzeBuffers(lhs, [&](auto &analysis, ArrayRef<unsigned> indices) {
    for (unsigned index : indices)
      if (getScopeOf(rhs[index]) == analysis.origins.getScope())
        results[index] = analysis.compare(lhs[index], rhs[index]);
  });
  return results;
}
