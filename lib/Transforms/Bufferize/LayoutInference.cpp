//===- LayoutInference.cpp - The types that buffers will have -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Bufferize/LayoutInference.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <queue>

using namespace mlir;
using namespace mlir::hone;
using bufferization::LayoutMapOption;

BaseMemRefType LayoutInference::getBoundaryType(Type tensor,
                                                Attribute memorySpace) const {
  if (!memorySpace)
    memorySpace = options.getMemorySpace(tensor);
  if (options.layout.value_or(LayoutMapOption::IdentityLayoutMap) ==
      LayoutMapOption::IdentityLayoutMap)
    return getIdentityType(tensor, memorySpace);
  return getDynamicType(tensor, memorySpace);
}

BaseMemRefType LayoutInference::getMaterializationType(Value tensor) const {
  // Only a tensor that will be a whole buffer gets a static layout.
  auto getKnownType = [&](Value value, bool hasSource) -> BaseMemRefType {
    Operation *owner = bufferization::getOwnerOfValue(value);
    auto model = dyn_cast<bufferization::BufferizableOpInterface>(owner);
    if (isa<FunctionOpInterface, func::CallOp>(owner))
      return getBoundaryType(value.getType(), nullptr);
    Attribute space = options.getMemorySpace(value.getType());
    if (auto allocation = dyn_cast<bufferization::AllocTensorOp>(owner))
      return getIdentityType(value.getType(),
                             allocation.getMemorySpace().value_or(space));
    if (hasSource && !isa<tensor::ExtractSliceOp>(owner))
      return nullptr;
    return model && (owner->hasTrait<OpTrait::ConstantLike>() ||
                     model.bufferizesToAllocation(value))
               ? getIdentityType(value.getType(), space)
               : getDynamicType(value.getType(), space);
  };
  auto getDestination = [](Value result) {
    BlockArgument iterArg = getTiedIterArg(cast<OpResult>(result));
    return iterArg
               ? result.getDefiningOp<LoopLikeOpInterface>().getTiedLoopInit(
                     iterArg)
               : getTiedDestination(result);
  };
  constexpr size_t kMaxSteps = 64;
  DenseMap<Value, BaseMemRefType> cache;
  BaseMemRefType type =
      predictBufferType(tensor, cache, getKnownType, getDestination, kMaxSteps);
  return type ? type
              : getDynamicType(tensor.getType(),
                               options.getMemorySpace(tensor.getType()));
}

static unsigned getResultKey(BufferizationScope &scope, unsigned position) {
  return scope.graph->nodes.size() + position;
}

bool LayoutInference::infersLayouts(BufferizationScope &scope) const {
  return !options.layout &&
         !isExternallyCallable(cast<FunctionOpInterface>(scope.root)) &&
         !scope.callers.empty();
}

LayoutInference::LayoutInference(ModuleInPlaceAnalysis &program,
                                 const BufferizeOptions &options)
    : program(program), options(options) {
  hasMemorySpaces = options.useEncodingForMemorySpace;
  for (BufferizationScope &scope : program.getScopes()) {
    if (!scope.graph)
      continue;

    for (auto [index, node] : llvm::enumerate(scope.graph->nodes)) {
      if (node.isLoopCarried && !scope.plan.isEquivalentToYield[index])
        getOrCreateNode({&scope, index});
      hasMemorySpaces |= isa_and_nonnull<bufferization::AllocTensorOp,
                                         bufferization::ToTensorOp>(
          node.value.getDefiningOp());
    }
    for (NodeId node : scope.graph->arguments)
      if (node != TensorUseDefGraph::kNoNode)
        getOrCreateNode({&scope, node});
    if (scope.convertsSignature)
      for (auto [position, type] :
           llvm::enumerate(cast<func::FuncOp>(scope.root).getResultTypes()))
        if (isa<TensorType>(type))
          getOrCreateNode({&scope, getResultKey(scope, position)});
  }
  solve();

  for (BufferizationScope &scope : program.getScopes()) {
    if (!scope.convertsSignature)
      continue;
    FunctionType type = cast<func::FuncOp>(scope.root).getFunctionType();
    SmallVector<Type> inputs(type.getInputs()), results(type.getResults());
    for (auto [position, input] : llvm::enumerate(inputs))
      if (isa<TensorType>(input))
        input = scope.graph
                    ? getNodeType(scope, scope.graph->arguments[position])
                    : evaluateArgument(scope, position, nullptr);
    for (auto [position, result] : llvm::enumerate(results))
      if (isa<TensorType>(result)) {
        BaseMemRefType found =
            scope.graph
                ? latticeNodes[indexOf[{&scope, getResultKey(scope, position)}]]
                      .type
                : nullptr;
        result = found ? found : getBoundaryType(result, nullptr);
      }
    signatures[&scope] = type.clone(inputs, results);
  }
}

BaseMemRefType LayoutInference::getNodeType(BufferizationScope &scope,
                                            NodeId node) const {
  BaseMemRefType type = latticeNodes[indexOf.at({&scope, node})].type;
  // Nothing but its own recursion reaches it.
  return type ? type : options.getNewBufferType(scope.graph->nodes[node].type);
}

unsigned LayoutInference::getOrCreateNode(Key key) {
  auto [entry, isNew] = indexOf.try_emplace(key, latticeNodes.size());
  if (isNew)
    latticeNodes.push_back({key, nullptr, {}});
  return entry->second;
}

void LayoutInference::solve() {
  // A first evaluation of each node discovers those that it reads.
  for (unsigned index = 0; index < latticeNodes.size(); ++index)
    evaluate(latticeNodes[index].key, [&](Key key) {
      unsigned source = getOrCreateNode(key);
      latticeNodes[source].users.push_back(index);
      return BaseMemRefType();
    });

  // In rounds, and earlier nodes first, so that a node with many inputs is not
  // evaluated for each.
  using Entry = std::tuple<unsigned, unsigned, unsigned>;
  std::priority_queue<Entry, SmallVector<Entry>, std::greater<>> queue;
  llvm::BitVector isQueued(latticeNodes.size(), true);
  for (auto [index, latticeNode] : llvm::enumerate(latticeNodes))
    queue.emplace(0, latticeNode.key.second, index);
  while (!queue.empty()) {
    auto [round, position, index] = queue.top();
    queue.pop();
    isQueued.reset(index);
    LatticeNode &latticeNode = latticeNodes[index];
    BaseMemRefType type =
        joinLayouts(latticeNode.type, evaluate(latticeNode.key, [&](Key key) {
                      return latticeNodes[indexOf[key]].type;
                    }));
    if (std::exchange(latticeNode.type, type) == type)
      continue;
    for (unsigned user : latticeNode.users)
      if (!isQueued.test(user)) {
        isQueued.set(user);
        unsigned userPosition = latticeNodes[user].key.second;
        queue.emplace(round + (userPosition <= position), userPosition, user);
      }
  }
}

BaseMemRefType
LayoutInference::getUseType(BufferizationScope &scope, UseId use,
                            function_ref<BaseMemRefType(Key)> read) {
  BaseMemRefType type = read({&scope, scope.graph->uses[use].node});
  if (type && scope.plan.isCopied(use))
    return getIdentityType(type, type.getMemorySpace());
  return type;
}

BaseMemRefType
LayoutInference::evaluateArgument(BufferizationScope &scope, unsigned position,
                                  function_ref<BaseMemRefType(Key)> read) {
  auto function = cast<func::FuncOp>(scope.root);
  Type tensor = function.getArgumentTypes()[position];
  if (auto layout = function.getArgAttrOfType<MemRefLayoutAttrInterface>(
          position, bufferization::BufferizationDialect::kBufferLayoutAttrName);
      layout && isa<RankedTensorType>(tensor))
    return MemRefType::Builder(
               cast<MemRefType>(options.getNewBufferType(tensor)))
        .setLayout(layout);
  if (!scope.graph || !infersLayouts(scope))
    return getBoundaryType(tensor, nullptr);
  BaseMemRefType type;
  for (auto [caller, point] : scope.callers) {
    auto uses = caller->graph->getUsesAt(point);
    UseId use = *llvm::partition_point(uses, [&](UseId other) {
      return caller->graph->uses[other].operand->getOperandNumber() < position;
    });
    type = joinLayouts(type, getUseType(*caller, use, read));
  }
  return type;
}

BaseMemRefType
LayoutInference::evaluateResult(BufferizationScope &scope, unsigned position,
                                function_ref<BaseMemRefType(Key)> read) {
  auto function = cast<func::FuncOp>(scope.root);
  Type tensor = function.getResultTypes()[position];
  bool isInferred =
      infersLayouts(scope) || options.layout == LayoutMapOption::InferLayoutMap;
  if (!isInferred && !hasMemorySpaces)
    return getBoundaryType(tensor, nullptr);
  BaseMemRefType type;
  for (UseId use : scope.plan.returned[position])
    type = joinLayouts(type, getUseType(scope, use, read));
  return isInferred || !type ? type
                             : getBoundaryType(tensor, type.getMemorySpace());
}

BaseMemRefType
LayoutInference::evaluate(Key key, function_ref<BaseMemRefType(Key)> read) {
  auto [scope, index] = key;
  const TensorUseDefGraph &graph = *scope->graph;
  if (index >= graph.nodes.size())
    return evaluateResult(*scope, index - graph.nodes.size(), read);
  const TensorUseDefGraph::Node &node = graph.nodes[index];
  const ProgramOrder::Step &step = graph.order[node.definition];
  TensorOpKind kind = graph.kinds[step.begin];
  Operation *op = node.value.getDefiningOp();

  bool isParameter =
      kind == TensorOpKind::FunctionBoundary && node.definition == 2;
  if (isParameter && scope->convertsSignature)
    return evaluateArgument(
        *scope, cast<BlockArgument>(node.value).getArgNumber(), read);
  if (isParameter || !node.definition || (op && kind == TensorOpKind::Unknown))
    return getMaterializationType(node.value);
  if (auto buffer = getViewedMemRef(op))
    return buffer.getType();

  if (op && kind == TensorOpKind::Call) {
    BufferizationScope &callee = *program.lookupCallee(cast<func::CallOp>(op));
    unsigned position = cast<OpResult>(node.value).getResultNumber();
    if (!callee.graph)
      return getBoundaryType(node.type, nullptr);
    if (!callee.plan.summary.results[position].equivalentArgument)
      return read({&callee, getResultKey(callee, position)});
  }
  if (op && node.incoming.empty()) {
    auto allocation = dyn_cast<bufferization::AllocTensorOp>(op);
    if (allocation && allocation.getMemorySpace())
      return getIdentityType(node.type, *allocation.getMemorySpace());
    if (!isa<tensor::PadOp>(op) && !(allocation && allocation.getCopy()))
      return options.getNewBufferType(node.type);
    BaseMemRefType source =
        getUseType(*scope, *graph.getUsesAt(step.begin).begin(), read);
    return source ? getIdentityType(node.type, source.getMemorySpace())
                  : nullptr;
  }
  if (BlockArgument iterArg =
          op ? getTiedIterArg(cast<OpResult>(node.value)) : nullptr)
    return read({scope, graph.getNode(iterArg)});

  BaseMemRefType type;
  for (EdgeId edgeIndex : node.incoming) {
    const TensorUseDefGraph::Edge &edge = graph.edges[edgeIndex];
    // Only the model of another dialect's slice knows its layout.
    if (edge.relation == TensorUseDefGraph::Edge::Unknown ||
        (edge.relation == TensorUseDefGraph::Edge::Slice &&
         !isa<tensor::ExtractSliceOp>(op)))
      return getDynamicType(node.type, options.getMemorySpace(node.type));
    if (scope->plan.isEquivalentToYield[index] && graph.isBackEdge(edge))
      continue;
    BaseMemRefType source = getUseType(*scope, edge.from, read);
    if (source && op && (isa<tensor::ExtractSliceOp>(op) || isReshape(op)))
      source = getViewType(op, source);
    type = joinLayouts(type, source);
  }
  return type;
}
