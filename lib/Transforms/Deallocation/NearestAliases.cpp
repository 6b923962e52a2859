//===- NearestAliases.cpp - Few comparisons for many aliases --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Deallocation/NearestAliases.h"

using namespace mlir;
using namespace mlir::hone;

NearestAliases::NearestAliases(const BufferAnalysis &analysis)
    : analysis(analysis),
      order(analysis.origins.getScope(), [](Operation *) { return true; }),
      nodes(analysis.origins.size()) {
  const BufferOrigins &origins = analysis.origins;
  auto bases =
      llvm::filter_to_vector(llvm::seq(origins.size()), [&](BaseId base) {
        return analysis.liveness.isTracked(base) &&
               analysis.aliasing.isSaturated(base);
      });
  for (BaseId base : bases) {
    Node &node = nodes[base];
    node.last = node.definition =
        getIndex(DeallocPoint::afterDefinition(origins[base].value));
    for (BufferUses::Use use : analysis.uses[base]) {
      ProgramIndex index = order.findEnd(use.op);
      const ProgramOrder::Loop *loop =
          order.getOutermostLoopAfter(index, node.definition);
      node.last = std::max({node.last, index, loop ? loop->end : 0});
    }
  }
  for (auto [base, point] : analysis.liveness.getKillPoints())
    nodes[base].last = std::max(nodes[base].last, getIndex(point));
  for (BaseId base : bases) {
    unmerged.emplace(nodes[base].last, base);
    addEdges(base);
  }
  classes.grow(nodes.size());
}

ProgramIndex NearestAliases::getIndex(DeallocPoint point) const {
  if (point.emptyRegion)
    return order[order.findEnd(point.emptyRegion->getParentOp())].begin;
  if (Operation *op = point.edge ? point.edge->getOwner() : point.after)
    return order.findEnd(op);
  return order.getStart(point.block);
}

unsigned NearestAliases::getHub(const void *loopOrCall, ComponentId component) {
  auto [entry, isNew] = hubs.try_emplace({loopOrCall, component}, nodes.size());
  if (isNew)
    nodes.emplace_back().isMerged = true;
  return entry->second;
}

void NearestAliases::addEdge(unsigned lhs, unsigned rhs) {
  nodes[lhs].neighbors.push_back(rhs);
  nodes[rhs].neighbors.push_back(lhs);
}

void NearestAliases::addEdges(BaseId base) {
  const BufferOrigins::BaseBuffer &buffer = analysis.origins[base];
  ProgramIndex definition = nodes[base].definition;
  unsigned target = base;
  if (buffer.isApproximate)
    addEdge(base,
            target = getHub(buffer.value.getDefiningOp(), buffer.component));
  for (const BufferOrigins::Input &input : buffer.inputs) {
    ProgramIndex from =
        input.operand && isa<BlockArgument>(buffer.value)
            ? order[order.findEnd(input.operand->getOwner())].begin
            : 0;
    bool isBackEdge = from >= definition;
    if (isBackEdge)
      addEdge(base, getHub(&order.getLoopAt(definition), buffer.component));
    if (!analysis.liveness.isTracked(input.base))
      continue;
    ProgramIndex inputDefinition = nodes[input.base].definition;
    if (!isBackEdge || inputDefinition < definition)
      addEdge(target, input.base);
    // An earlier iteration may have passed the input on to an iter_arg.
    for (const ProgramOrder::Loop *loop = &order.getLoopAt(definition);
         loop->start > inputDefinition; loop = &order.getLoops()[loop->parent])
      addEdge(input.base, getHub(loop, buffer.component));
  }
}

void NearestAliases::merge(unsigned node) {
  nodes[node].isMerged = true;
  for (unsigned neighbor : llvm::to_vector(nodes[node].neighbors)) {
    unsigned lhs = classes.findLeader(node), rhs = classes.findLeader(neighbor);
    if (!nodes[neighbor].isMerged || lhs == rhs)
      continue;
    if (nodes[lhs].neighbors.size() < nodes[rhs].neighbors.size())
      std::swap(lhs, rhs);
    SmallVector<unsigned, 2> all = std::exchange(nodes[lhs].neighbors, {});
    all.append(std::exchange(nodes[rhs].neighbors, {}));
    // `join` returns the new leader only if it is given leaders.
    nodes[classes.join(lhs, rhs)].neighbors = std::move(all);
  }
}

void NearestAliases::advance(ProgramIndex index) {
  assert(index >= current && "expected queries in program order");
  current = index;
  while (!unmerged.empty() && unmerged.begin()->first < index) {
    unsigned base = unmerged.extract(unmerged.begin()).mapped();
    if (nodes[base].last < index && !nodes[base].isMerged)
      merge(base);
  }
}

void NearestAliases::extend(BaseId base, ProgramIndex index) {
  nodes[base].last = std::max(nodes[base].last, index);
  unmerged.emplace(nodes[base].last, base);
}

void NearestAliases::kill(BaseId base) {
  if (nodes[base].last <= current)
    merge(base);
}

std::optional<SmallVector<unsigned, 0>>
NearestAliases::find(ArrayRef<unsigned> bases,
                     function_ref<bool(BaseId)> isLive, size_t maxCount) {
  SmallVector<unsigned, 0> found;
  SmallVector<unsigned> worklist(bases);
  ++visitCount;
  for (unsigned base : bases)
    nodes[base].visit = visitCount;
  while (!worklist.empty()) {
    unsigned from = worklist.pop_back_val();
    SmallVector<unsigned, 2> &neighbors = nodes[from].neighbors;
    for (size_t index = neighbors.size(); index-- > 0;) {
      unsigned next = classes.findLeader(neighbors[index]);
      if (next == from) {
        neighbors[index] = neighbors.back();
        neighbors.pop_back();
        continue;
      }
      Node &node = nodes[next];
      if (std::exchange(node.visit, visitCount) == visitCount ||
          (!node.isMerged && node.definition > current))
        continue;
      if (node.isMerged || !isLive(next)) {
        worklist.push_back(next);
        continue;
      }
      if (found.size() == maxCount)
        return std::nullopt;
      found.push_back(next);
    }
  }
  llvm::sort(found);
  return found;
}
