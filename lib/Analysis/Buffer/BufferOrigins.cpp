//===- BufferOrigins.cpp - Where buffers come from ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferOrigins.h"
#include "Analysis/Buffer/BufferFunctionSummaries.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/CaptureTracker.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Support/BranchUtils.h"
#include "Support/GraphAlgorithms.h"
#include "hone/Analysis/Targets.h"
#include "hone/Interfaces/BufferCallbacks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace mlir::hone;

/// Whether `user` may run after `op` has started, and before `block` runs
/// again.
static bool mayRunAfter(Operation *user, Operation *op, Block *block) {
  for (;; op = op->getParentOp()) {
    Operation *sibling = op->getParentRegion()->findAncestorOpInRegion(*user);
    if (sibling && sibling->getBlock() == op->getBlock() &&
        op->isBeforeInBlock(sibling))
      return true;
    if (sibling && sibling->getBlock() != block && op->getBlock() != block &&
        op->getBlock()->isReachable(sibling->getBlock(), {block}))
      return true;
    if (sibling && op->getBlock() == block && sibling->getBlock() != block)
      return true;
    if (op->getParentRegion() == block->getParent())
      return false;
    if (getControlFlowKind(op->getParentOp()) != ControlFlowKind::Conditional)
      return true;
  }
}

bool hone::isLastUseOfAllocation(OpOperand &use) {
  Operation *owner = use.getOwner();
  Value buffer = use.get();
  Operation *allocation = buffer.getDefiningOp<memref::AllocOp>();
  if (!allocation || !allocation->getDiscardableAttrs().empty())
    return false;
  Block *block = allocation->getBlock();

  TransitiveEffects effects;
  CaptureTracker tracker(effects);
  Captures captures;
  for (OpOperand &other : buffer.getUses()) {
    captures.users.push_back(other.getOwner());
    tracker.trackEnclosingOps(other.getOwner(), block, captures);
    if (&other != &use)
      tracker.trackOperand(other, block, [](Value) { return false; }, captures);
  }
  return !captures.escape && !captures.deallocOp &&
         llvm::none_of(
             captures.users,
             [&](Operation *user) { return owner->isProperAncestor(user); }) &&
         llvm::count(captures.users, owner) == 1 &&
         llvm::none_of(captures.users, [&](Operation *user) {
           return mayRunAfter(user, owner, block);
         });
}

bool hone::hasOwningCombiner(const Reduction &reduction) {
  OpOperand &combination = reduction.combiner->back().getOpOperand(0);
  return isLastUseOfAllocation(*reduction.init) &&
         isLastUseOfAllocation(*reduction.contribution) &&
         (llvm::is_contained(reduction.combiner->getArguments(),
                             combination.get()) ||
          isLastUseOfAllocation(combination));
}

/// Builds a node for each buffer value, then merges the nodes into base
/// buffers.
class BufferOrigins::Builder {
public:
  Builder(BufferOrigins &graph, const BufferFunctionSummaries &calls)
      : graph(graph), calls(calls) {}

  void build() {
    addBlocks(graph.scope);
    walkScope(graph.scope, [&](Operation *op) { addOp(op); });
    dropIncompletePhis();
    findRepresentatives();
    buildBases();
  }

private:
  static constexpr unsigned kNone = ~0u;
  struct Node {
    Value value;
    Kind kind = Unknown;
    uint8_t ownOrigins = Unknown;
    unsigned representative = kNone;
    SmallVector<unsigned, 1> sources;
    SmallVector<std::pair<OpOperand *, BlockOperand *>, 1> operands;
  };

  unsigned getNode(Value value) {
    auto [entry, isNew] = graph.baseOf.try_emplace(value, nodes.size());
    if (isNew)
      nodes.emplace_back().value = value;
    return entry->second;
  }
  void setOrigin(Value value, Kind kind) {
    Node &node = nodes[getNode(value)];
    node.kind = kind;
    node.ownOrigins = kind;
  }
  Node &addInput(Value value, Kind kind, Value from, OpOperand *operand,
                 BlockOperand *edge = nullptr) {
    unsigned source = getNode(from);
    Node &node = nodes[getNode(value)];
    node.kind = kind;
    node.ownOrigins = 0;
    node.sources.push_back(source);
    node.operands.push_back({operand, edge});
    return node;
  }

  void addBlocks(Operation *op);
  void addOp(Operation *op);
  void addFlow(Operation *op);
  void addResult(OpResult result);
  void addCallResult(CallOpInterface call, OpResult result);
  void dropIncompletePhis();
  void findRepresentatives();
  void buildBases();

  BufferOrigins &graph;
  const BufferFunctionSummaries &calls;
  SmallVector<Node, 0> nodes;
  DenseMap<Operation *, Value> firstApproximateResult;
};

void BufferOrigins::Builder::addBlocks(Operation *op) {
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    bool isLive = op == graph.scope || graph.isReachable(op->getBlock());
    BlockSet reached;
    if (!region.hasOneBlock())
      reached = getReachableBlocks(region);
    for (Block &block : region) {
      if (!isLive || (!block.isEntryBlock() && !reached.contains(&block)))
        graph.unreachable.insert(&block);
      if (op == graph.scope && block.isEntryBlock())
        for (Value argument :
             llvm::make_filter_range(block.getArguments(), isBuffer))
          setOrigin(argument, Argument);
    }
  }
}

void BufferOrigins::Builder::addOp(Operation *op) {
  bool takesBuffers = false;
  if (op->getNumRegions() && !op->hasTrait<OpTrait::IsIsolatedFromAbove>()) {
    addBlocks(op);
    takesBuffers = getControlFlowKind(op) == ControlFlowKind::WhileLoop;
  }
  bool givesBuffers = llvm::any_of(op->getResults(), isBuffer);
  if (!takesBuffers && !givesBuffers && !op->getNumSuccessors())
    return;
  if (!graph.isReachable(op->getBlock()))
    return;
  for (const Reduction &reduction : getReductions(op))
    if (isBuffer(reduction.result) && hasOwningCombiner(reduction)) {
      setOrigin(reduction.result, Heap);
      for (Value argument : reduction.combiner->getArguments())
        setOrigin(argument, Heap);
    }
  if (!op->getNumRegions() || isSequential(op))
    addFlow(op);
  for (OpResult result : op->getResults())
    if (isBuffer(result) && nodes[getNode(result)].sources.empty())
      addResult(result);
}

void BufferOrigins::Builder::addFlow(Operation *op) {

  unsigned successor = 0;
  forEachFlowEdge(op, [&](FlowEdge edge) {
    Value from = edge.from->get();
    if (!isBuffer(edge.to) || !isBuffer(from) ||
        !graph.isReachable(edge.from->getOwner()->getBlock()))
      return;

    BlockOperand *branchEdge = nullptr;
    // Edges come in the order of the successors.
    for (; op->getNumSuccessors() && !branchEdge;) {
      OperandRange passed = cast<BranchOpInterface>(op)
                                .getSuccessorOperands(successor)
                                .getForwardedOperands();
      if (edge.from >= passed.getBase() &&
          edge.from < passed.getBase() + passed.size())
        branchEdge = &op->getBlockOperands()[successor];
      else
        ++successor;
    }
    addInput(edge.to, edge.kind == FlowEdge::Select ? Select : Phi, from,
             edge.from, branchEdge);
  });
}

void BufferOrigins::Builder::addResult(OpResult result) {
  Operation *op = result.getOwner();
  if (isa<memref::GetGlobalOp>(op))
    return setOrigin(result, Global);

  if (auto call = dyn_cast<CallOpInterface>(op))
    return addCallResult(call, result);
  if (Kind kind = getAllocationKind(result); kind != Unknown)
    setOrigin(result, kind);
}

BufferOrigins::Kind hone::getAllocationKind(Value buffer) {
  auto op = buffer.getDefiningOp<MemoryEffectOpInterface>();
  auto effect =
      op ? op.getEffectOnValue<MemoryEffects::Allocate>(buffer) : std::nullopt;
  if (!effect)
    return BufferOrigins::Unknown;
  return isa<SideEffects::AutomaticAllocationScopeResource>(
             effect->getResource())
             ? BufferOrigins::Stack
             : BufferOrigins::Heap;
}

void BufferOrigins::Builder::addCallResult(CallOpInterface call,
                                           OpResult result) {
  const BufferFunctionSummary::Result &summary = calls.getResult(result);
  if (summary.sameAsResult) {
    addInput(result, Phi, call->getResult(*summary.sameAsResult), nullptr);
    return;
  }
  if (summary.isApproximate) {
    auto [first, isFirst] = firstApproximateResult.try_emplace(call, result);
    if (!isFirst)
      addInput(result, Call, first->second, nullptr);
    for (OpOperand &operand :
         MutableArrayRef<OpOperand>(call.getArgOperandsMutable())
             .take_front(isFirst ? call->getNumOperands() : 0))
      if (isBuffer(operand.get()) &&
          (calls.getEffects(call, operand) &
           (BufferEffect::Returned | BufferEffect::Retained)))
        addInput(result, Call, operand.get(), &operand);
  }
  for (unsigned index : summary.arguments) {
    if (summary.isApproximate)
      break;
    OpOperand &operand = call.getArgOperands().getBase()[index];
    addInput(result, summary.isAlwaysArgument() ? Phi : Call, operand.get(),
             &operand);
  }
  for (unsigned index : summary.results)
    addInput(result, Call, call->getResult(index), nullptr);
  Node &node = nodes[getNode(result)];
  node.ownOrigins = (summary.mayBeFresh ? Heap : 0) |
                    (summary.mayBeExternal ? Unknown : 0) |
                    (summary.globals.empty() ? 0 : Global);
  if (node.ownOrigins == (Heap | Global))
    node.kind = Call;
  else if (node.sources.empty())
    node.kind = node.ownOrigins == Heap ? Heap : Unknown;
}

/// A block argument that some predecessor fills in its own way is unknown.
void BufferOrigins::Builder::dropIncompletePhis() {
  for (Node &node : nodes) {
    auto argument = dyn_cast<BlockArgument>(node.value);
    if (!argument || argument.getOwner()->isEntryBlock())
      continue;
    size_t numEdges =
        llvm::count_if(argument.getOwner()->getPredecessors(),
                       [&](Block *from) { return graph.isReachable(from); });
    if (numEdges != node.sources.size())
      node = Node{argument, Unknown, Unknown, kNone, {}, {}};
  }
}

/// A phi that only ever gets one base buffer belongs to it.
void BufferOrigins::Builder::findRepresentatives() {
  IndexGraph phis;
  for (const Node &node : nodes) {
    if (node.kind != Call)
      for (unsigned source : node.sources)
        phis.addEdge(source);
    phis.finishNode();
  }
  // A buffer that leaves its region lives on under a new base buffer.
  SmallVector<unsigned> resolved =
      resolvePhis(phis, [&](unsigned phi, unsigned value) {
        return nodes[value].value.getParentRegion()->isAncestor(
            nodes[phi].value.getParentRegion());
      });
  for (auto [node, representative] : llvm::zip_equal(nodes, resolved))
    node.representative = representative;
}

void BufferOrigins::Builder::buildBases() {
  SmallVector<BaseBuffer, 0> &bases = graph.bases;
  SmallVector<unsigned> baseOfNode(nodes.size());
  for (auto [index, node] : llvm::enumerate(nodes)) {
    if (node.representative != index)
      continue;
    baseOfNode[index] = bases.size();
    bases.push_back({node.value,
                     node.kind,
                     node.ownOrigins,
                     node.ownOrigins,
                     false,
                     0,
                     {},
                     {},
                     {}});
  }
  for (auto &entry : graph.baseOf)
    entry.second = baseOfNode[nodes[entry.second].representative];

  llvm::IntEqClasses components(bases.size());
  for (auto [index, node] : llvm::enumerate(nodes)) {
    BaseId base = baseOfNode[node.representative];
    bases[base].members.push_back(node.value);
    for (auto [source, passed] : llvm::zip(node.sources, node.operands)) {
      auto [operand, edge] = passed;
      if (operand && (operand->getOwner()->getNumRegions() ||
                      operand->getOwner()->hasTrait<OpTrait::IsTerminator>()))
        graph.forwarded.insert(operand);
      if (node.representative != index)
        continue;
      unsigned from = baseOfNode[nodes[source].representative];
      bases[from].outputs.push_back(
          {base, unsigned(bases[base].inputs.size())});
      bases[base].inputs.push_back({operand, from, edge});
      components.join(from, base);
    }
  }
  components.compress();

  SmallVector<unsigned> worklist;
  for (auto [index, base] : llvm::enumerate(bases)) {
    LDBG("hone-buffers") << "base buffer " << index << " is " << base.value;
    base.component = components[index];
    if (base.origins)
      worklist.push_back(index);
  }
  while (!worklist.empty()) {
    BaseBuffer &base = bases[worklist.pop_back_val()];
    for (Output output : base.outputs) {
      if (!(base.origins & ~bases[output.base].origins))
        continue;
      bases[output.base].origins |= base.origins;
      worklist.push_back(output.base);
    }
  }
}

BufferOrigins::BufferOrigins(Operation *scope,
                             const BufferFunctionSummaries &calls)
    : scope(scope) {
  Builder(*this, calls).build();
  offsetComponents.resize(bases.size());
  for (BaseBuffer &base : bases)
    if (auto result = dyn_cast<OpResult>(base.value);
        result && isa<CallOpInterface>(result.getOwner()))
      base.isApproximate = calls.getResult(result).isApproximate;
  for (const BaseBuffer &base : bases)
    for (Value member : base.members)
      if (auto result = dyn_cast<OpResult>(member);
          result && (isa<memref::ViewOp>(result.getOwner()) ||
                     calls.getResult(result).mayHavePointerOffset))
        offsetComponents.set(base.component);
}

std::optional<SmallVector<unsigned>>
BufferOrigins::getOrigins(BaseId base, size_t maxBases) const {
  SetVector<unsigned> reached;
  reached.insert(base);
  for (unsigned next = 0; next < reached.size(); ++next) {
    if (reached.size() + bases[reached[next]].inputs.size() > maxBases)
      return std::nullopt;
    for (const Input &input : bases[reached[next]].inputs)
      reached.insert(input.base);
  }
  SmallVector<unsigned> origins = llvm::filter_to_vector(
      reached, [&](unsigned index) { return bases[index].ownOrigins != 0; });
  llvm::sort(origins);
  return origins;
}

static SymbolRefAttr getGlobalName(const BufferOrigins::BaseBuffer &base) {
  auto global = base.value.getDefiningOp<memref::GetGlobalOp>();
  return global ? global.getNameAttr() : SymbolRefAttr();
}

bool BufferOrigins::mayAlias(Value lhs, Value rhs) const {
  std::optional<BaseId> lhsBase = findBaseBuffer(lhs),
                        rhsBase = findBaseBuffer(rhs);
  if (!lhsBase || !rhsBase || lhsBase == rhsBase)
    return true;
  const BaseBuffer &a = bases[*lhsBase], &b = bases[*rhsBase];
  if (getGlobalName(a) && getGlobalName(b))
    return getGlobalName(a) == getGlobalName(b);
  constexpr uint8_t kOutside = Argument | Global;
  if (((a.origins | b.origins) & Unknown) ||
      ((a.origins & kOutside) && (b.origins & kOutside)))
    return true;
  if (a.component != b.component || !(a.origins & b.origins))
    return false;
  constexpr size_t kMaxBases = 256;
  auto lhsOrigins = getOrigins(*lhsBase, kMaxBases);
  auto rhsOrigins = getOrigins(*rhsBase, kMaxBases);
  return !lhsOrigins || !rhsOrigins ||
         llvm::any_of(*lhsOrigins, [&](BaseId origin) {
           return llvm::binary_search(*rhsOrigins, origin);
         });
}

template <typename Neighbors>
static void propagate(ArrayRef<BufferOrigins::BaseBuffer> bases, BitVector &set,
                      Neighbors neighbors) {
  SmallVector<unsigned> worklist(set.set_bits());
  while (!worklist.empty())
    for (auto &neighbor : bases[worklist.pop_back_val()].*neighbors)
      if (!set.test(neighbor.base)) {
        set.set(neighbor.base);
        worklist.push_back(neighbor.base);
      }
}

void BufferOrigins::propagateForward(BitVector &set) const {
  propagate(bases, set, &BaseBuffer::outputs);
}

void BufferOrigins::propagateBackward(BitVector &set) const {
  propagate(bases, set, &BaseBuffer::inputs);
}

SmallVector<Operation *> hone::getReturns(const BufferOrigins &origins) {
  SmallVector<Operation *> returns;
  for (Block &block : origins.getScope()->getRegion(0))
    if (origins.isReachable(&block) && !block.empty() &&
        block.back().hasTrait<OpTrait::ReturnLike>())
      returns.push_back(&block.back());
  return returns;
}

bool hone::isFreedByDealloc(Value value, const BufferFunctionSummaries &calls) {
  Operation *op = value.getDefiningOp();
  // The values of an owning combiner come from `memref.alloc`.
  if (!op || !getReductions(op).empty())
    return true;
  if (op->getDiscardableAttr(
          bufferization::BufferizationDialect::kManualDeallocation))
    return false;
  if (isa<CallOpInterface>(op)) {
    const BufferFunctionSummary::Result &result =
        calls.getResult(cast<OpResult>(value));
    return !result.isCaptured && !result.mayBeExternal;
  }
  // The callback frees the buffers of every allocator.
  return isa<memref::AllocOp, memref::ReallocOp, bufferization::CloneOp>(op) ||
         (getBufferCallbacks(op->getContext()).deallocate &&
          isHeapAllocation(value));
}

Value hone::findOriginLocally(Value buffer) {
  // In a graph region, views may form a cycle.
  constexpr unsigned kMaxViews = 64;
  OpOperand *source = getViewSource(buffer);
  for (unsigned count = 0; source && count < kMaxViews; ++count)
    source = getViewSource(buffer = source->get());
  if (Operation *op = buffer.getDefiningOp())
    return isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(op)
               ? buffer
               : nullptr;
  Block *block = buffer.getParentBlock();
  return block->isEntryBlock() && isa<FunctionOpInterface>(block->getParentOp())
             ? buffer
             : nullptr;
}

std::optional<AliasResult::Kind> hone::compareOrigins(Value lhs, Value rhs) {
  if (!(lhs = findOriginLocally(lhs)) || !(rhs = findOriginLocally(rhs)))
    return std::nullopt;
  auto lhsGlobal = lhs.getDefiningOp<memref::GetGlobalOp>(),
       rhsGlobal = rhs.getDefiningOp<memref::GetGlobalOp>();
  if (lhs == rhs ||
      (lhsGlobal && rhsGlobal && lhsGlobal.getName() == rhsGlobal.getName()))
    return AliasResult::MustAlias;
  bool mayBePassed =
      (isa<BlockArgument>(lhs) && (isa<BlockArgument>(rhs) || rhsGlobal)) ||
      (lhsGlobal && isa<BlockArgument>(rhs));
  return mayBePassed ? AliasResult::MayAlias : AliasResult::NoAlias;
}
