//===- GraphAlgorithms.cpp - Equal nodes of a cyclic graph ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/GraphAlgorithms.h"
#include "llvm/ADT/SetVector.h"

#include <numeric>

using namespace mlir;
using namespace mlir::hone;

namespace {
/// Classes of nodes that can be split in time linear in the marked nodes.
class Partition {
public:
  explicit Partition(MutableArrayRef<unsigned> classOf)
      : classOf(classOf), nodes(classOf.size()), position(classOf.size()),
        classes(*llvm::max_element(classOf) + 1) {
    for (unsigned id : classOf)
      ++classes[id].end;
    unsigned next = 0;
    for (Class &range : classes)
      range.begin = range.end = std::exchange(next, next + range.end);
    for (auto [node, id] : llvm::enumerate(classOf))
      nodes[position[node] = classes[id].end++] = node;
  }

  unsigned size() const { return classes.size(); }

  ArrayRef<unsigned> getNodes(unsigned id) const {
    return ArrayRef(nodes).slice(classes[id].begin,
                                 classes[id].end - classes[id].begin);
  }

  /// Separates `marked`, which has no repeats, from the rest of their classes.
  /// The smaller part of each class gets a new number.
  void split(ArrayRef<unsigned> marked) {
    SmallVector<unsigned> touched;
    for (unsigned node : marked) {
      Class &range = classes[classOf[node]];
      if (range.numMarked == 0)
        touched.push_back(classOf[node]);
      unsigned other = nodes[range.begin + range.numMarked++];
      std::swap(nodes[position[node]], nodes[position[other]]);
      std::swap(position[node], position[other]);
    }
    for (unsigned id : touched) {
      Class &range = classes[id];
      unsigned middle = range.begin + std::exchange(range.numMarked, 0);
      if (middle == range.end)
        continue;
      Class smaller = range;
      if (middle - range.begin <= range.end - middle)
        smaller.end = range.begin = middle;
      else
        smaller.begin = range.end = middle;
      classes.push_back(smaller);
      for (unsigned node : getNodes(size() - 1))
        classOf[node] = size() - 1;
    }
  }

private:
  /// A range of `nodes`, with the marked ones first.
  struct Class {
    unsigned begin = 0, end = 0, numMarked = 0;
  };
  MutableArrayRef<unsigned> classOf;
  SmallVector<unsigned> nodes, position;
  SmallVector<Class> classes;
};
} // namespace

unsigned hone::refinePartition(const IndexGraph &graph,
                               MutableArrayRef<unsigned> classOf) {
  if (classOf.empty())
    return 0;
  struct Edge {
    unsigned from, index;
  };
  SmallVector<unsigned> starts(graph.size() + 1);
  size_t maxDegree = 0;
  for (unsigned node : llvm::seq(graph.size())) {
    maxDegree = std::max(maxDegree, graph[node].size());
    for (unsigned to : graph[node])
      ++starts[to];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  SmallVector<Edge> incoming(starts.back());
  for (unsigned node : llvm::seq(graph.size()))
    for (auto [index, to] : llvm::enumerate(graph[node]))
      incoming[--starts[to]] = {node, unsigned(index)};

  // Hopcroft's algorithm. The classes not visited yet are its worklist.
  Partition partition(classOf);
  SmallVector<SmallVector<unsigned, 2>> nodesByIndex(maxDegree);
  SmallVector<unsigned> indices;
  for (unsigned splitter = 0; splitter < partition.size(); ++splitter) {
    for (unsigned node : partition.getNodes(splitter))
      for (unsigned edge : llvm::seq(starts[node], starts[node + 1])) {
        auto [from, index] = incoming[edge];
        if (nodesByIndex[index].empty())
          indices.push_back(index);
        nodesByIndex[index].push_back(from);
      }
    for (unsigned index : indices) {
      partition.split(nodesByIndex[index]);
      nodesByIndex[index].clear();
    }
    indices.clear();
  }
  return partition.size();
}

SmallVector<unsigned>
hone::resolvePhis(const IndexGraph &graph,
                  function_ref<bool(unsigned phi, unsigned value)> canReplace) {
  // A strongly connected set of phis that one value enters holds that value.
  // If more enter, the phis that none enters directly may still form such sets.
  constexpr unsigned kOutside = ~0u;
  SmallVector<unsigned> resolved = llvm::to_vector(llvm::seq(graph.size()));
  SmallVector<unsigned> localIndex(graph.size(), kOutside);
  SmallVector<SmallVector<unsigned, 2>, 0> pending;

  auto scheduleComponents = [&](ArrayRef<unsigned> phis) {
    for (auto [index, phi] : llvm::enumerate(phis))
      localIndex[phi] = index;
    IndexGraph subgraph;
    for (unsigned phi : phis) {
      for (unsigned source : graph[phi])
        if (localIndex[source] != kOutside)
          subgraph.addEdge(localIndex[source]);
      subgraph.finishNode();
    }
    for (unsigned phi : phis)
      localIndex[phi] = kOutside;
    size_t numPending = pending.size();
    forEachSCC(
        phis.size(), [&](unsigned index) { return subgraph[index]; },
        [&](ArrayRef<unsigned> indices) {
          pending.push_back(llvm::map_to_vector<2>(
              indices, [&](unsigned index) { return phis[index]; }));
        });
    std::reverse(pending.begin() + numPending, pending.end());
  };

  scheduleComponents(llvm::filter_to_vector(
      resolved, [&](unsigned node) { return !graph[node].empty(); }));
  BitVector isMember(graph.size());
  while (!pending.empty()) {
    SmallVector<unsigned, 2> component = pending.pop_back_val();
    for (unsigned phi : component)
      isMember.set(phi);
    std::optional<unsigned> entering;
    bool isUnique = true;
    SmallVector<unsigned> inner;
    for (unsigned phi : component) {
      bool isEntered = false;
      for (unsigned source : graph[phi]) {
        if (isMember[source])
          continue;
        isEntered = true;
        isUnique &= entering.value_or(resolved[source]) == resolved[source];
        entering = resolved[source];
      }
      if (!isEntered)
        inner.push_back(phi);
    }
    for (unsigned phi : component) {
      isMember.reset(phi);
      if (entering && isUnique && canReplace(phi, *entering))
        resolved[phi] = *entering;
    }
    if (!isUnique && !inner.empty())
      scheduleComponents(inner);
  }
  return resolved;
}

unsigned OpStructureInfo::getHashValue(const Operation *constOp) {
  auto *op = const_cast<Operation *>(constOp);
  Type type = op->getNumResults() ? op->getResult(0).getType() : Type();
  return llvm::hash_combine(op->getName(), op->getRawDictionaryAttrs(), type,
                            op->getNumOperands(), op->hashProperties());
}

bool OpStructureInfo::isEqual(const Operation *constLhs,
                              const Operation *constRhs) {
  auto *lhs = const_cast<Operation *>(constLhs);
  auto *rhs = const_cast<Operation *>(constRhs);
  if (lhs == rhs)
    return true;
  for (Operation *op : {lhs, rhs})
    if (op == getEmptyKey() || op == getTombstoneKey())
      return false;
  return lhs->getName() == rhs->getName() &&
         lhs->getRawDictionaryAttrs() == rhs->getRawDictionaryAttrs() &&
         lhs->getNumRegions() == rhs->getNumRegions() &&
         lhs->getNumSuccessors() == rhs->getNumSuccessors() &&
         llvm::equal(lhs->getResultTypes(), rhs->getResultTypes()) &&
         llvm::equal(lhs->getOperandTypes(), rhs->getOperandTypes()) &&
         lhs->getName().compareOpProperties(lhs->getPropertiesStorage(),
                                            rhs->getPropertiesStorage());
}

void FunctionGraph::addCall(unsigned caller, unsigned callee) {
  callees.resize(std::max<size_t>(callees.size(), caller + 1));
  callees[caller].push_back(callee);
}

void FunctionGraph::forEachSCCBottomUp(
    unsigned size, function_ref<void(ArrayRef<unsigned>, bool)> callback) {
  assert(callees.size() <= size && "a caller is out of range");
  callees.resize(size);
  forEachSCC(
      size, [&](unsigned function) { return ArrayRef(callees[function]); },
      [&](ArrayRef<unsigned> component) {
        callback(component,
                 component.size() > 1 ||
                     llvm::is_contained(callees[component[0]], component[0]));
      });
}

void FunctionGraph::iterateToFixedPoint(
    ArrayRef<unsigned> component, function_ref<bool(unsigned)> update) const {
  DenseMap<unsigned, SmallVector<unsigned>> callers;
  for (unsigned function : component)
    for (unsigned callee : callees[function])
      callers[callee].push_back(function);
  // In rounds, so that a function with many callees waits for all of them.
  SetVector<unsigned> worklist(llvm::from_range, llvm::reverse(component));
  while (!worklist.empty()) {
    SmallVector<unsigned, 0> round = worklist.takeVector();
    DenseSet<unsigned> waiting(llvm::from_range, round);
    for (unsigned function : round) {
      waiting.erase(function);
      if (!update(function))
        continue;
      // A summary may take more than one step to weaken far enough.
      worklist.insert(function);
      for (unsigned caller : callers[function])
        if (!waiting.contains(caller))
          worklist.insert(caller);
    }
  }
}

void hone::forEachSCC(unsigned numNodes,
                      function_ref<ArrayRef<unsigned>(unsigned)> getSuccessors,
                      function_ref<void(ArrayRef<unsigned>)> callback) {
  // Tarjan's algorithm. llvm::scc_iterator needs one entry node and hashes.
  constexpr unsigned kUnvisited = 0, kDone = ~0u;
  struct Frame {
    unsigned node, stackSize;
    ArrayRef<unsigned> successorsLeft;
  };
  SmallVector<unsigned> lowLink(numNodes, kUnvisited), stack;
  SmallVector<Frame> frames;
  auto enter = [&](unsigned node) {
    frames.push_back({node, unsigned(stack.size()), getSuccessors(node)});
    stack.push_back(node);
    lowLink[node] = stack.size();
  };
  for (unsigned root : llvm::seq(numNodes)) {
    if (lowLink[root] == kUnvisited)
      enter(root);
    while (!frames.empty()) {
      Frame &frame = frames.back();
      if (!frame.successorsLeft.empty()) {
        unsigned successor = frame.successorsLeft.front();
        if (lowLink[successor] == kUnvisited) {
          enter(successor);
          continue;
        }
        lowLink[frame.node] = std::min(lowLink[frame.node], lowLink[successor]);
        frame.successorsLeft = frame.successorsLeft.drop_front();
        continue;
      }
      if (lowLink[frame.node] == frame.stackSize + 1) {
        ArrayRef<unsigned> nodes = ArrayRef(stack).drop_front(frame.stackSize);
        callback(nodes);
        for (unsigned node : nodes)
          lowLink[node] = kDone;
        stack.truncate(frame.stackSize);
      }
      frames.pop_back();
    }
  }
}
