//===- InPlaceAnalysis.cpp - The sweep that makes an in-place plan --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/InPlaceAnalysis.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::hone;

InPlaceAnalysis::InPlaceAnalysis(const TensorUseDefGraph &graph,
                                 const InPlaceOptions &options)
    : graph(graph), order(graph.order), options(options),
      subsets([this](Value value) {
        return order.getStart(value.getParentBlock());
      }),
      nodeSubsets(graph.nodes.size()), useSubsets(graph.uses.size()) {
  plan.actions.resize(graph.uses.size(), UseAction::InPlace);
  plan.isEquivalentToYield.resize(graph.nodes.size());
}

InPlaceAnalysisResult InPlaceAnalysis::run() && {
  for (auto [position, node] : llvm::enumerate(graph.arguments)) {
    if (node == TensorUseDefGraph::kNoNode)
      continue;
    Value value = graph.nodes[node].value;
    const BufferSubset *subset = baseSubsets[node] =
        buffers.add(value.getType(), 0);
    buffers[subset].isAlwaysLive = true;
    buffers[subset].argument = position;
    if (!options.isWritable(value))
      buffers[subset].readOnlySource = bufferization::getOwnerOfValue(value);
    setSubset(node, subset);
  }

  for (ProgramIndex point : llvm::seq<ProgramIndex>(1, order.size())) {
    const ProgramOrder::Step &step = order[point];
    buffers.currentPoint = point;
    visitUses(point);
    if (step.kind == ProgramOrder::Step::BlockBegin)
      define(order.getBlock(point)->getArguments(), point);
    else if (step.end == point)
      define(step.op->getResults(), point);

    for (const ProgramOrder::Loop *loop = &order.getLoopAt(point);
         loop->end == point; loop = &order.getLoops()[loop->parent]) {
      auto first = llvm::partition_point(openIterArgs, [&](NodeId carried) {
        return graph.nodes[carried].definition < loop->start;
      });
      if (first != openIterArgs.end())
        finalizeLoop(*loop, {first, openIterArgs.end()});
      openIterArgs.erase(first, openIterArgs.end());
    }
  }
  assert(openIterArgs.empty() && "expected all loops to have ended");
  visitUses(order.size());
  summarize();
  for (auto &[node, copies] : plan.definitionCopies)
    for (const CopyAtDefinition &copy : copies)
      plan.redirectedUses.insert_range(
          copy.uses.empty() ? ArrayRef(graph.nodes[node].uses) : copy.uses);
  return std::move(plan);
}

Operation *InPlaceAnalysis::getOwner(UseId use) const {
  if (OpOperand *operand = graph.uses[use].operand)
    return operand->getOwner();
  return bufferization::getOwnerOfValue(
      graph.nodes[graph.uses[use].node].value);
}

void InPlaceAnalysis::visitUses(ProgramIndex point) {
  auto uses = graph.getUsesAt(point);
  bool hasWrites = false;
  for (UseId index : uses) {
    const Use &use = graph.uses[index];
    useSubsets[index] = getSubset(use.node);
    if (use.escapes || graph.memrefs)
      isolateEscapingUse(index);
    hasWrites |= use.writes;
    if (use.activeUntil)
      buffers[useSubsets[index]].activeUses.insert(useSubsets[index], index);
  }
  if (point < order.size() && order[point].kind == ProgramOrder::Step::Op)
    visitMemoryWrites(point);
  if (!hasWrites)
    return;
  // Of two destinations in one buffer the first moves, so let it be a free one.
  for (bool isContentLive : {false, true})
    for (UseId index : uses)
      if (graph.uses[index].writes &&
          graph.uses[index].isContentLive == isContentLive)
        analyzeWrite(index);
}

void InPlaceAnalysis::setSubset(NodeId node, const BufferSubset *subset) {
  assert(subset && "expected a subset for each node");
  nodeSubsets[node] = subset;
  VirtualBuffer &buffer = buffers[subset];
  buffer.end = std::max(buffer.end, graph.nodes[node].end);
  buffer.firstDefinition =
      std::min(buffer.firstDefinition, graph.nodes[node].definition);
  if (!graph.nodes[node].liveUses.empty())
    buffer.nodes.insert(subset, node);
}

const BufferSubset *InPlaceAnalysis::getSubset(NodeId node) {
  // In a graph region, a use may come before its definition.
  if (!nodeSubsets[node]) {
    Value value = graph.nodes[node].value;
    setSubset(node, buffers.add(value.getType(), 0));
    buffers[nodeSubsets[node]].readOnlySource =
        bufferization::getOwnerOfValue(value);
  }
  return nodeSubsets[node];
}

const BufferSubset *
InPlaceAnalysis::getAccessedSubset(const BufferSubset *subset,
                                   OpOperand &operand) {
  std::optional<SliceRanges> box = getAccessedSlice(operand);
  bool isWhole =
      !box || (!cast<ShapedType>(operand.get().getType()).hasStaticShape() &&
               isWholeTensor(operand.get(), *box));
  return isWhole ? subset : subsets.getSlice(subset, *box);
}

const BufferSubset *InPlaceAnalysis::getSubset(const Edge &edge) {
  const BufferSubset *source = resolveIterArg(useSubsets[edge.from]);
  Type type = graph.nodes[edge.to].value.getType();
  if (edge.relation == Edge::Reshape)
    return subsets.getReshape(source, type);
  if (edge.relation != Edge::Slice)
    return source;
  OpOperand &operand = *graph.uses[edge.from].operand;
  const BufferSubset *slice = getAccessedSubset(source, operand);
  auto sliceType = cast<RankedTensorType>(type);
  if (sliceType.getRank() ==
      cast<ShapedType>(operand.get().getType()).getRank())
    return slice;
  return subsets.getRankReduced(slice, sliceType);
}

void InPlaceAnalysis::define(ValueRange values, ProgramIndex point) {
  SmallVector<NodeId> linked;
  for (Value value : values) {
    if (!TensorUseDefGraph::isNode(value))
      continue;
    NodeId node = graph.getNode(value);
    if (nodeSubsets[node])
      continue;
    if (graph.nodes[node].isLoopCarried)
      defineIterArg(node);
    else if (!defineMustAlias(node))
      linked.push_back(node);
  }
  if (!linked.empty())
    defineMayAlias(linked, point);
}

/// Succeeds if all ways to the node lead to one subset.
bool InPlaceAnalysis::defineMustAlias(NodeId index) {
  const Node &node = graph.nodes[index];
  if (auto result = dyn_cast<OpResult>(node.value))
    if (BlockArgument iterArg = getTiedIterArg(result)) {
      setSubset(index, resolveIterArg(baseSubsets.at(graph.getNode(iterArg))));
      return true;
    }
  const BufferSubset *common = nullptr;
  for (EdgeId edge : node.incoming) {
    if (graph.edges[edge].relation == Edge::Unknown)
      return false;
    const BufferSubset *subset = getSubset(graph.edges[edge]);
    if (common && subset != common)
      return false;
    common = subset;
  }
  if (!common)
    return false;
  setSubset(index, common);
  if (!isTensor(node.value))
    viewsOfSet[graph.memrefs->lookup(node.value)].push_back(index);
  return true;
}

Operation *InPlaceAnalysis::getReadOnlyCause(NodeId index) {
  const Node &node = graph.nodes[index];
  const ProgramOrder::Step &step = order[node.definition];
  auto result = dyn_cast<OpResult>(node.value);
  // A block argument without edges comes from a branch that stays opaque.
  if (!result && node.incoming.empty())
    return step.op;
  if (auto call = dyn_cast<func::CallOp>(step.op); call && result) {
    const TensorFunctionSummary *callee = options.getSummary(call);
    return callee && callee->results[result.getResultNumber()].isWritable
               ? nullptr
               : step.op;
  }
  for (EdgeId edge : node.incoming)
    if (graph.kinds[graph.uses[graph.edges[edge].from].point] ==
        TensorOpKind::Unknown)
      return step.op;
  TensorOpKind kind = graph.kinds[step.begin];
  if (kind == TensorOpKind::Unknown &&
      (result || order.getBlock(node.definition)->isEntryBlock()))
    return step.op;
  if (kind == TensorOpKind::Bufferizable &&
      !cast<bufferization::BufferizableOpInterface>(step.op).isWritable(
          node.value, graph.analysisState))
    return step.op;
  return nullptr;
}

/// Gives each of `nodes`, which are defined together, a virtual buffer of its
/// own.
void InPlaceAnalysis::defineMayAlias(ArrayRef<NodeId> nodes,
                                     ProgramIndex point) {
  // Collect first: two results overlap only if they do on the same path.
  SmallVector<VirtualBuffers::AliasInfo, 1> sources(nodes.size());
  struct Path {
    SmallVector<const BufferSubset *> subsets;
    SmallVector<NodeId> nodes;
  };
  llvm::SmallMapVector<ProgramIndex, Path, 2> paths;
  SmallVector<std::pair<VirtualBuffers::AliasInfo *, const BufferSubset *>>
      incoming;
  for (auto [node, inherited] : llvm::zip(nodes, sources))
    for (EdgeId index : graph.nodes[node].incoming) {
      const Edge &edge = graph.edges[index];
      const BufferSubset *subset = getSubset(edge);
      incoming.emplace_back(&inherited, subset);
      Path &path = paths[graph.uses[edge.from].point];
      path.subsets.push_back(subset);
      path.nodes.push_back(node);
    }
  SmallVector<std::pair<unsigned, unsigned>> overlaps;
  if (nodes.size() > 1)
    for (auto &entry : paths)
      buffers.forEachOverlap(entry.second.subsets, [&](unsigned lhs,
                                                       unsigned rhs) {
        overlaps.emplace_back(entry.second.nodes[lhs], entry.second.nodes[rhs]);
      });

  for (auto [inherited, subset] : incoming)
    buffers.collect(*inherited, subset, point);
  auto call = dyn_cast<func::CallOp>(order[point].op);
  const TensorFunctionSummary *callee =
      call ? options.getSummary(call) : nullptr;
  for (auto [node, inherited] : llvm::zip(nodes, sources)) {
    if (callee &&
        callee
            ->results[cast<OpResult>(graph.nodes[node].value).getResultNumber()]
            .isSaturated) {
      inherited.isSaturated = true;
      for (const BufferSubset *source : inherited.subsets)
        buffers[source].isSaturated = true;
    }
    const BufferSubset *subset =
        buffers.add(graph.nodes[node].value.getType(), point);
    buffers[subset].readOnlySource = getReadOnlyCause(node);
    setSubset(node, subset);
    buffers.mergeAliasInfo(subset, inherited);
    defineMemRefBackedTensor(node);
  }
  for (auto [lhs, rhs] : overlaps)
    buffers.link(nodeSubsets[lhs], nodeSubsets[rhs]);

  if (callee)
    for (NodeId node : nodes) {
      unsigned position =
          cast<OpResult>(graph.nodes[node].value).getResultNumber();
      for (unsigned other : callee->results[position].results)
        buffers.link(nodeSubsets[node],
                     nodeSubsets[graph.getNode(call.getResult(other))]);
    }
}

void InPlaceAnalysis::summarize() {
  TensorFunctionSummary &summary = plan.summary;

  for (auto [position, node] : llvm::enumerate(graph.arguments)) {
    TensorFunctionSummary::Argument &argument =
        summary.arguments.emplace_back();
    if (node == TensorUseDefGraph::kNoNode)
      continue;

    argument.isRead = !graph.nodes[node].liveUses.empty();
    argument.isWritten = buffers[baseSubsets[node]].mayBeWritten;
  }

  Operation *scopeOp = order.getRoot();
  auto function = dyn_cast<FunctionOpInterface>(scopeOp);
  summary.results.resize(function ? function.getNumResults()
                                  : scopeOp->getNumResults());
  auto &returned = plan.returned;
  returned.resize(summary.results.size());
  for (ProgramIndex point :
       llvm::seq_inclusive<ProgramIndex>(2, order.size())) {
    if (point < order.size() &&
        graph.kinds[point] != TensorOpKind::FunctionBoundary)
      continue;
    SmallVector<const BufferSubset *> group;
    SmallVector<unsigned> positions;
    for (UseId index : graph.getUsesAt(point)) {
      const Use &use = graph.uses[index];
      Value value = graph.nodes[use.node].value;
      if (!isTensor(value))
        continue;
      unsigned position = use.operand ? use.operand->getOperandNumber()
                                      : cast<OpResult>(value).getResultNumber();
      if (position >= returned.size())
        continue;
      if (options.hasCallers &&
          llvm::any_of(buffers.getAliases(useSubsets[index]),
                       [&](const BufferSubset *subset) {
                         return buffers[subset].aliasesMemRef &&
                                buffers[subset].isShared;
                       }))
        markOutOfPlace(index, {Conflict::MemRefClobbered, getOwner(index),
                               getOwner(index)});
      returned[position].push_back(index);
      group.push_back(useSubsets[index]);
      positions.push_back(position);
    }
    buffers.forEachOverlap(group, [&](unsigned lhs, unsigned rhs) {
      summary.results[positions[rhs]].results.push_back(positions[lhs]);
    });
  }

  for (auto [result, uses] : llvm::zip(summary.results, returned)) {
    if (uses.empty())
      continue;
    for (UseId use : uses) {
      const VirtualBuffer &buffer = buffers[useSubsets[use]];
      result.isWritable &= buffer.isWritable();
      result.isSaturated |= buffer.isSaturated;
      for (const BufferSubset *alias : buffers.getAliases(useSubsets[use]))
        if (std::optional<unsigned> argument = buffers[alias].argument)
          result.arguments.push_back(*argument);
    }
    for (SmallVector<unsigned, 1> *list :
         {&result.arguments, &result.results}) {
      llvm::sort(*list);
      list->erase(llvm::unique(*list), list->end());
    }

    const VirtualBuffer &first = buffers[useSubsets[uses.front()]];
    if (first.argument && llvm::all_of(uses, [&](UseId use) {
          return resolveIterArg(useSubsets[use]) == first.whole &&
                 graph.nodes[graph.uses[use].node].value.getType() ==
                     graph.nodes[graph.arguments[*first.argument]]
                         .value.getType();
        })) {
      result.equivalentArgument = first.argument;
      for (UseId use : uses)
        markIfRedundant(use, first.whole);
    }
  }
}
