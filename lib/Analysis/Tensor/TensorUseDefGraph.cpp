//===- TensorUseDefGraph.cpp - How tensors are defined and used -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/TensorUseDefGraph.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Interfaces/Corrections.h"
#include "Support/BranchUtils.h"
#include "Support/Workarounds.h"
#include "hone/Interfaces/BufferCallbacks.h"
#include "hone/Interfaces/CarriedValuesOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::hone;
using bufferization::BufferizableOpInterface;

TypedValue<BaseMemRefType> hone::getViewedMemRef(Operation *op) {
  return isa_and_present<bufferization::ToTensorOp>(op)
             ? dyn_cast<TypedValue<BaseMemRefType>>(op->getOperand(0))
             : nullptr;
}

static bool isControlFlow(Operation *op) {
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return !isTensor(select.getCondition());
  if (auto branch = dyn_cast<BranchOpInterface>(op))
    return op->getNumRegions() == 0 &&
           llvm::equal(getForwardedOperands(branch), op->getSuccessors(),
                       [](OperandRange operands, Block *successor) {
                         return operands.size() == successor->getNumArguments();
                       });
  // An op that has a model of its own may not accept buffers.
  return (isSequential(op) || hasSharedOutputs(op)) &&
         (isa<CarriedValuesOpInterface>(op) ||
          !isa<BufferizableOpInterface>(op));
}

/// Whether `op` converts between a builtin tensor and a memref.
static bool isTensorMemRefCast(Operation *op) {
  return isa_and_present<bufferization::ToTensorOp, bufferization::ToBufferOp>(
             op) &&
         isa<TensorType, BaseMemRefType>(op->getOperand(0).getType()) &&
         isa<TensorType, BaseMemRefType>(op->getResult(0).getType());
}

static bool isBufferizable(Operation *op) {
  if (isa<bufferization::ToTensorOp, bufferization::ToBufferOp>(op))
    return isTensorMemRefCast(op);
  // The models of elementwise ops make casts of memrefs that nothing lowers.
  if (!isa<BufferizableOpInterface>(op) ||
      isa<arith::SelectOp, arith::IndexCastOp>(op) ||
      isa_and_present<func::FuncDialect>(op->getDialect()))
    return false;
  return !sparse_tensor::hasAnySparseOperandOrResult(op);
}

static TensorOpKind classifyTensorOp(Operation *op, Operation *root,
                                     SummaryFn getSummary) {
  bool isReturn = op->hasTrait<OpTrait::IsTerminator>() &&
                  !op->getNumSuccessors() && op != root;
  if (isa<FunctionOpInterface>(root) &&
      (op == root || (isReturn && op->getParentOp() == root)))
    return TensorOpKind::FunctionBoundary;
  if (!hasTensors(op)) {
    // Globals hold tensors in attributes.
    auto model = op == root ? dyn_cast<BufferizableOpInterface>(op) : nullptr;
    return model && model.hasTensorSemantics() ? TensorOpKind::Bufferizable
                                               : TensorOpKind::None;
  }
  if (!isOpAllowed(isReturn ? op->getParentOp() : op))
    return TensorOpKind::Unknown;
  if (isControlFlow(isReturn ? op->getParentOp() : op))
    return TensorOpKind::ControlFlow;
  if (auto call = dyn_cast<func::CallOp>(op); call && getSummary(call))
    return TensorOpKind::Call;
  return isBufferizable(op) ? TensorOpKind::Bufferizable
                            : TensorOpKind::Unknown;
}

bool TensorUseDefGraph::shouldNumberOp(Operation *op) {
  auto matters = [](Value value) {
    return isa<TensorType, BaseMemRefType>(value.getType());
  };
  if (llvm::any_of(op->getOperands(), matters) ||
      llvm::any_of(op->getResults(), matters))
    return true;
  return (op->getNumRegions() && hasTensors(op)) ||
         isa<CallOpInterface, func::ConstantOp>(op) ||
         mayAccessUnknownMemory(op);
}

bool TensorUseDefGraph::isNode(Value value) {
  return isTensor(value) || isTensorMemRefCast(value.getDefiningOp());
}

TensorUseDefGraph::TensorUseDefGraph(
    const ProgramOrder &order, SummaryFn getSummary,
    const bufferization::AnalysisState &analysisState,
    TransitiveEffects &effects)
    : order(order), analysisState(analysisState) {
  Operation *root = order.getRoot();
  kinds.resize(order.size(), TensorOpKind::None);
  if (llvm::any_of(llvm::seq<ProgramIndex>(1, order.size()),
                   [&](ProgramIndex point) {
                     return isTensorMemRefCast(order[point].op);
                   }))
    memrefs.emplace(order, effects);

  nodeOf.reserve(order.size());
  for (ProgramIndex point : llvm::seq(order.size())) {
    const ProgramOrder::Step &step = order[point];
    firstUse.push_back(uses.size());
    if (step.kind == ProgramOrder::Step::Op)
      addOp(point, getSummary);
    if (step.kind == ProgramOrder::Step::OpEnd)
      if (hasSharedOutputs(step.op))
        addSharedOutputUses(step.op, point);
    if (step.kind != ProgramOrder::Step::BlockBegin && step.end == point &&
        kinds[step.begin] != TensorOpKind::Bufferizable &&
        firstUse[step.begin] != uses.size() && isAsynchronous(step.op))
      extendAsynchronousUses(point);
    if (step.kind != ProgramOrder::Step::BlockBegin && step.end == point)
      define(step.op->getResults(), point);
    else if (step.kind == ProgramOrder::Step::BlockBegin && step.op)
      define(order.getBlock(point)->getArguments(), point);
  }
  firstUse.push_back(uses.size());

  if (auto function = dyn_cast<FunctionOpInterface>(root)) {
    for (Value argument : function.getArguments())
      arguments.push_back(isTensor(argument) ? getNode(argument) : kNoNode);
  } else {
    for (auto [index, node] : llvm::enumerate(nodes))
      if (!root->isAncestor(bufferization::getOwnerOfValue(node.value)))
        arguments.push_back(index);
    // Whatever follows the root reads its results, at a time of its own.
    for (Value result : root->getResults())
      if (isTensor(result))
        addUse(nullptr, getNode(result), order.size()).reads = true;
  }
  firstUse.push_back(uses.size());
  computeLiveRanges();
  computeLiveUses();
  computeLoopCarriedNodes();
}

NodeId TensorUseDefGraph::getOrAddNode(Value value) {
  auto [entry, isNew] = nodeOf.try_emplace(value, nodes.size());
  if (isNew) {
    Node &node = nodes.emplace_back();
    node.value = value;
    node.type = value.getType();
    node.isUndefined = isa_and_nonnull<tensor::EmptyOp>(value.getDefiningOp());
  }
  return entry->second;
}

void TensorUseDefGraph::define(ValueRange values, ProgramIndex point) {
  for (Value value : values) {
    if (!isNode(value))
      continue;
    Node &node = nodes[getOrAddNode(value)];
    node.definition = node.end = point;
    if (OpOperand *init = getSharedOutputInit(value))
      node.isUndefined = nodes[getNode(init->get())].isUndefined;
    Operation *op = value.getDefiningOp();
    if (!op)
      continue;
    auto allocation = dyn_cast<bufferization::AllocTensorOp>(op);
    node.isUndefined |= allocation && !allocation.getCopy();
    node.isSplat = !getSplatValue(op).isNull();
    if (isa<tensor::ExtractSliceOp>(op) || isReshape(op)) {
      const Node &source = nodes[getNode(op->getOperand(0))];
      node.isUndefined = source.isUndefined;
      node.isSplat = source.isSplat && isa<RankedTensorType>(value.getType());
    }
  }
}

TensorUseDefGraph::Use &
TensorUseDefGraph::addUse(OpOperand *operand, NodeId node, ProgramIndex point) {
  assert((uses.empty() || uses.back().point <= point) && "uses out of order");
  nodes[node].uses.push_back(uses.size());
  uses.push_back({operand, node, point});
  uses.back().firstEdge = edges.size();
  return uses.back();
}

/// Adds an edge from the latest use.
void TensorUseDefGraph::addEdge(Value to, Edge::Relation relation) {
  NodeId node = getOrAddNode(to);
  nodes[node].incoming.push_back(edges.size());
  edges.push_back({unsigned(uses.size() - 1), node, relation});
  ++uses.back().numEdges;
}

/// For each argument of `callee`, the results that may overlap it. The first
/// saturated result stands for all of them.
static SmallVector<SmallVector<unsigned, 1>>
getResultsByArgument(const TensorFunctionSummary &callee) {
  SmallVector<SmallVector<unsigned, 1>> results(callee.arguments.size());
  bool hasSaturatedResult = false;
  for (auto [position, result] : llvm::enumerate(callee.results)) {
    if (result.equivalentArgument)
      results[*result.equivalentArgument].push_back(position);
    else if (!result.isSaturated)
      for (unsigned argument : result.arguments)
        results[argument].push_back(position);
    else if (!std::exchange(hasSaturatedResult, true))
      for (SmallVector<unsigned, 1> &list : results)
        list.push_back(position);
  }
  return results;
}

void TensorUseDefGraph::addOp(ProgramIndex point, SummaryFn getSummary) {
  Operation *op = order[point].op;
  TensorOpKind kind = kinds[point] =
      classifyTensorOp(op, order.getRoot(), getSummary);
  if (kind == TensorOpKind::ControlFlow)
    collectFlowEdges(op);
  const TensorFunctionSummary *callee =
      kind == TensorOpKind::Call ? getSummary(cast<func::CallOp>(op)) : nullptr;
  SmallVector<SmallVector<unsigned, 1>> resultsByArgument;
  if (callee)
    resultsByArgument = getResultsByArgument(*callee);
  unsigned numWrites = 0;
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isTensor(operand.get())) {
      // A tensor's buffer is in use for as long as memrefs view it.
      if (!toBufferNodes.empty() &&
          isa<BaseMemRefType>(operand.get().getType()))
        for (NodeId node :
             toBufferNodes.lookup(memrefs->lookup(operand.get()))) {
          Use &use = addUse(&operand, node, point);
          use.reads = true;
          // The regions of the op may write memory while it still reads.
          if (order[point].end != point)
            use.activeUntil = order[point].end;
        }
      continue;
    }
    Use &use = addUse(&operand, getOrAddNode(operand.get()), point);
    if (kind == TensorOpKind::Bufferizable) {
      addBufferizableUse(use);
    } else if (kind == TensorOpKind::Call) {
      addCallUse(use, *callee, resultsByArgument[operand.getOperandNumber()]);
    } else if (kind == TensorOpKind::ControlFlow) {
      addControlFlowUse(use);
    } else {
      use.reads = true;
      if (kind == TensorOpKind::Unknown)
        addOpaqueEdges(operand);
    }
    numWrites += use.writes;
    if (order[point].end != point)
      use.activeUntil = std::max(use.activeUntil, order[point].end);
  }
  if (callee) {
    Value first;
    for (auto [result, summary] : llvm::zip(op->getResults(), callee->results))
      if (summary.isSaturated && !summary.equivalentArgument)
        firstSaturatedResult[result] = first = first ? first : result;
  }
  // Two destinations of one op must not share a buffer, read or not.
  if (numWrites > 1)
    for (Use &use : llvm::drop_begin(uses, firstUse[point]))
      if (use.writes)
        use.activeUntil = order[point].end;
}

/// An asynchronous op that ends at `point` occupies its tensors, and those that
/// its regions capture, until its wait.
void TensorUseDefGraph::extendAsynchronousUses(ProgramIndex point) {
  const ProgramOrder::Step &step = order[point];
  ProgramIndex waitPoint = order.findEnd(findMatchingWait(step.op));
  for (Use &use : llvm::drop_begin(uses, firstUse[step.begin])) {
    if (nodes[use.node].definition > step.begin || !use.operand ||
        !isTensor(use.operand->get()))
      continue;
    use.activeUntil = std::max(use.activeUntil, waitPoint);
    use.escapes |= !waitPoint;
  }
}

/// What no thread inserts into a shared output goes on to the result.
void TensorUseDefGraph::addSharedOutputUses(Operation *forall,
                                            ProgramIndex end) {
  for (OpResult result : forall->getResults()) {
    addUse(nullptr, getNode(getTiedIterArg(result)), end).forwardsContents =
        true;
    addEdge(result, Edge::Same);
  }
}

void TensorUseDefGraph::addBufferizableUse(Use &use) {
  OpOperand &operand = *use.operand;
  Operation *op = operand.getOwner();
  if (auto toBuffer = dyn_cast<bufferization::ToBufferOp>(op)) {
    const MemRefAliasSets::Set *set = memrefs->lookup(toBuffer.getBuffer());
    use.reads = true;
    use.writes = set->isWritten && !toBuffer.getReadOnly();
    // Memrefs from an earlier iteration would outlive what is known of them.
    use.mustBeOutOfPlace =
        set->start < use.point && order[use.point].loop &&
        set->start >= order.getOutermostLoopAfter(use.point, 0)->start;
    use.writes |= use.mustBeOutOfPlace;
    use.escapes = set->escapes;
    // The memrefs of a later iteration are made by this op again.
    if (set->capturedUntil > use.point)
      use.activeUntil = set->capturedUntil;
    addEdge(toBuffer.getBuffer(), Edge::Same);
    toBufferNodes[set].push_back(edges.back().to);
    return;
  }

  if (!isa<linalg::LinalgOp>(op) &&
      hasProperty(op, OpProperty::OnlyReadsTensors)) {
    use.reads = true;
    return;
  }

  auto model = cast<BufferizableOpInterface>(op);
  bool isView =
      isSlice(operand) || (isReshape(op) && operand.getOperandNumber() == 0);
  use.writes = !isView && model.bufferizesToMemoryWrite(operand, analysisState);
  // An op that only inserts needs its destination if its result is needed.
  bool onlyInserts =
      use.writes && !isa<linalg::LinalgOp>(op) &&
      (overwritesAccessedSlice(operand) || isa<VectorTransferOpInterface>(op));
  use.reads = !isView && !onlyInserts &&
              !op->hasTrait<OpTrait::IsTerminator>() &&
              (isa<linalg::LinalgOp>(op)
                   ? isReadByPayload(operand)
                   : model.bufferizesToMemoryRead(operand, analysisState));
  use.forwardsContents = !use.writes || use.reads || mayWritePartially(operand);

  for (const auto &alias : model.getAliasingValues(operand, analysisState)) {
    Edge::Relation relation = Edge::Unknown;
    if (isView)
      relation = isa<tensor::CastOp>(op) ? Edge::Same
                 : isSlice(operand)      ? Edge::Slice
                                         : Edge::Reshape;
    else if (alias.isDefinite &&
             alias.value.getType() == operand.get().getType() &&
             alias.relation == bufferization::BufferRelation::Equivalent)
      relation = Edge::Same;
    addEdge(alias.value, relation);
  }
  // The model alone knows what the regions do with their arguments.
  if (op->hasTrait<OpTrait::IsTerminator>())
    use.reads = true;
  else if (llvm::any_of(getEdges(use), [&](const Edge &edge) {
             return isa<BlockArgument>(nodes[edge.to].value);
           }))
    use.reads = use.writes = true;
}

void TensorUseDefGraph::addOpaqueEdges(OpOperand &operand) {
  for (Value alias : getAliasesOfUnknownOp(operand))
    addEdge(alias, Edge::Unknown);
  Operation *op = operand.getOwner();
  if (!op->hasTrait<OpTrait::IsTerminator>() || op == order.getRoot())
    return;
  SmallVector<Value> targets(op->getParentOp()->getResults());
  for (Block *successor : op->getSuccessors())
    if (order.getStart(successor) > uses.back().point)
      llvm::append_range(targets, successor->getArguments());
  for (Value target : targets)
    if (isTensor(target))
      addEdge(target, Edge::Unknown);
}

void TensorUseDefGraph::addCallUse(Use &use,
                                   const TensorFunctionSummary &callee,
                                   ArrayRef<unsigned> aliases) {
  unsigned position = use.operand->getOperandNumber();
  use.reads = callee.arguments[position].isRead;
  use.writes = callee.arguments[position].isWritten;
  for (unsigned result : aliases)
    addEdge(use.operand->getOwner()->getResult(result),
            callee.results[result].equivalentArgument ? Edge::Same
                                                      : Edge::Unknown);
}

void TensorUseDefGraph::collectFlowEdges(Operation *op) {
  forEachFlowEdge(op, [&](FlowEdge edge) {
    if (isTensor(edge.to))
      flow[edge.from].push_back(edge.to);
  });
}

void TensorUseDefGraph::addControlFlowUse(Use &use) {
  use.forwardsContents = true;
  if (auto found = flow.find(use.operand); found != flow.end())
    for (Value to : found->second)
      addEdge(to, Edge::Same);
}

void TensorUseDefGraph::computeLiveRanges() {
  for (Node &node : nodes) {
    auto argument = dyn_cast<BlockArgument>(node.value);
    node.isLoopCarried =
        argument && node.definition &&
        (hasSharedOutputs(argument.getOwner()->getParentOp()) ||
         llvm::any_of(node.incoming,
                      [&](EdgeId edge) { return isBackEdge(edges[edge]); }));
  }
  for (Use &use : uses) {
    Node &node = nodes[use.node];
    for (const Edge &edge : getEdges(use)) {
      const Node &target = nodes[edge.to];
      node.end = std::max(node.end, target.definition);
      if (!target.isLoopCarried)
        continue;
      // All decisions about a loop are made at its end.
      ProgramIndex loopEnd = order.getLoopAt(target.definition).end;
      node.lastUse = std::max(node.lastUse, loopEnd);
      if (!isBackEdge(edge))
        use.activeUntil = std::max(use.activeUntil, loopEnd);
    }
    node.lastUse = std::max({node.lastUse, use.point, use.activeUntil});
    // The summary looks at all returns at the end.
    if (use.point < order.size() &&
        kinds[use.point] == TensorOpKind::FunctionBoundary)
      node.end = order.size();
    if (use.point < order.size())
      if (const auto *loop =
              order.getOutermostLoopAfter(use.point, node.definition))
        node.lastUse = std::max(node.lastUse, loop->end);
    node.end = std::max(node.end, node.lastUse);
  }
}

void TensorUseDefGraph::computeLiveUses() {
  llvm::BitVector isContentLive(nodes.size());
  SmallVector<unsigned> worklist;
  auto markUse = [&](Use &use) {
    if (nodes[use.node].isUndefined)
      return;
    use.isContentLive = true;
    if (!isContentLive.test(use.node)) {
      isContentLive.set(use.node);
      worklist.push_back(use.node);
    }
  };
  for (Use &use : uses)
    if (use.reads)
      markUse(use);
  while (!worklist.empty())
    for (EdgeId edge : nodes[worklist.pop_back_val()].incoming)
      if (Use &use = uses[edges[edge].from]; use.forwardsContents)
        markUse(use);
  for (auto [index, use] : llvm::enumerate(uses))
    if (use.isContentLive)
      nodes[use.node].liveUses.push_back(index);
}

void TensorUseDefGraph::computeLoopCarriedNodes() {
  SmallVector<std::pair<ProgramIndex, unsigned>> seeds;
  for (const Edge &edge : edges)
    if (nodes[edge.to].isLoopCarried && isBackEdge(edge))
      seeds.emplace_back(nodes[edge.to].definition, uses[edge.from].node);
  llvm::sort(seeds);
  SmallVector<unsigned> worklist;
  for (auto [start, seed] : seeds) {
    worklist.push_back(seed);
    while (!worklist.empty()) {
      Node &node = nodes[worklist.pop_back_val()];
      if (node.carryingLoopStart <= start)
        continue;
      node.carryingLoopStart = start;
      if (Value first = firstSaturatedResult.lookup(node.value))
        worklist.push_back(getNode(first));
      for (EdgeId edge : node.incoming)
        worklist.push_back(uses[edges[edge].from].node);
    }
  }
}
