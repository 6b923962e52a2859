//===- IterArgAnalysis.cpp - The buffers that loops carry -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/InPlaceAnalysis.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::hone;

void InPlaceAnalysis::defineIterArg(NodeId index) {
  const Node &node = graph.nodes[index];
  assert(node.isLoopCarried && "expected an iter_arg");
  const BufferSubset *subset =
      buffers.add(node.value.getType(), node.definition);
  baseSubsets[index] = subset;
  buffers[subset].isAlwaysLive = true;
  setSubset(index, subset);
  openIterArgs.push_back(index);

  auto loop = dyn_cast<LoopLikeOpInterface>(order[node.definition].op);
  if (!loop || !hasSharedOutputs(loop))
    return;
  for (UseId use : node.uses)
    if (graph.uses[use].writes &&
        isa<tensor::ParallelInsertSliceOp>(getOwner(use)))
      threadInsertions[index].insert(
          getAccessedSubset(subset, *graph.uses[use].operand), use);
  if (!threadInsertions.contains(index) ||
      (llvm::all_of(*loop.getLoopUpperBounds(), isOneInteger) &&
       llvm::all_of(*loop.getLoopLowerBounds(), isZeroInteger)))
    return;
  // A thread can rely only on the parts of a shared output that it inserts.
  for (UseId use : node.liveUses)
    if (OpOperand *operand = graph.uses[use].operand;
        operand &&
        !isInsertedByThread(index, graph.uses[use].writes
                                       ? subset
                                       : getAccessedSubset(subset, *operand)))
      plan.racingReads.push_back(operand);
}

bool InPlaceAnalysis::isInsertedByThread(NodeId sharedOutput,
                                         const BufferSubset *subset) {
  auto found = threadInsertions.find(sharedOutput);
  const BufferSubset *whole = baseSubsets.lookup(sharedOutput);
  bool isInserted = false;
  if (found != threadInsertions.end() && whole->buffer == subset->buffer)
    found->second.visitOverlapping(subset, [&](UseId use) {
      isInserted = subsets.contains(
          getAccessedSubset(whole, *graph.uses[use].operand), subset);
      return isInserted ? SubsetIndex::Stop : SubsetIndex::Keep;
    });
  return isInserted;
}

SmallVector<UseId, 2> InPlaceAnalysis::getIncomingUses(NodeId carried,
                                                       bool overBackEdges) {
  SmallVector<UseId, 2> uses;
  for (EdgeId edge : graph.nodes[carried].incoming)
    if (graph.isBackEdge(graph.edges[edge]) == overBackEdges)
      uses.push_back(graph.edges[edge].from);
  return uses;
}

const BufferSubset *
InPlaceAnalysis::resolveIterArg(const BufferSubset *subset) {
  return subset->parent ? subset : resolvedIterArgs.lookup_or(subset, subset);
}

void InPlaceAnalysis::finalizeLoop(const ProgramOrder::Loop &loop,
                                   ArrayRef<NodeId> iterArgs) {
  for (NodeId carried : iterArgs) {
    SmallVector<UseId, 2> yields =
        getIncomingUses(carried, /*overBackEdges=*/true);
    if (!llvm::all_of(yields, [&](UseId use) {
          return resolveIterArg(useSubsets[use]) == baseSubsets[carried];
        }))
      continue;
    plan.isEquivalentToYield.set(carried);
    for (UseId use : yields)
      markIfRedundant(use, baseSubsets[carried]);
  }

  llvm::BitVector isWritten = resolveIterArgConflicts(loop, iterArgs);
  for (bool isContentLive : {false, true})
    for (unsigned position : isWritten.set_bits())
      for (UseId use :
           getIncomingUses(iterArgs[position], /*overBackEdges=*/false))
        if (graph.uses[use].isContentLive == isContentLive)
          analyzeWrite(use);
  computeIterArgAliases(loop, iterArgs, isWritten);
}

/// Finds the iter_args whose buffer may be written on this or a later
/// iteration, and copies yields until each of those gets a buffer that nothing
/// else holds.
llvm::BitVector
InPlaceAnalysis::resolveIterArgConflicts(const ProgramOrder::Loop &loop,
                                         ArrayRef<NodeId> iterArgs) {
  llvm::BitVector isWritten(iterArgs.size());
  DenseMap<unsigned, unsigned> positionOfBuffer;
  SmallVector<unsigned> worklist;
  for (auto [position, carried] : llvm::enumerate(iterArgs))
    positionOfBuffer[baseSubsets[carried]->buffer] = position;
  for (bool isEquivalentToYield : {true, false})
    for (auto [position, carried] : llvm::enumerate(iterArgs))
      if (buffers[baseSubsets[carried]].mayBeWritten &&
          plan.isEquivalentToYield[carried] == isEquivalentToYield) {
        isWritten.set(position);
        worklist.push_back(position);
      }

  // The subsets that written iter_args get, by terminator and virtual buffer.
  DenseMap<std::pair<ProgramIndex, unsigned>,
           SmallVector<const BufferSubset *, 1>>
      taken;
  auto isTaken = [&](UseId use) {
    return llvm::any_of(
        buffers.getAliases(useSubsets[use]), [&](const BufferSubset *alias) {
          return llvm::any_of(
              taken.lookup({graph.uses[use].point, alias->buffer}),
              [&](const BufferSubset *subset) {
                return subsets.mayOverlap(subset, alias);
              });
        });
  };
  auto copyYield = [&](UseId use, Conflict::Kind kind, Operation *other) {
    markOutOfPlace(use, {kind, getOwner(use), other});
  };

  for (size_t next = 0; next < worklist.size(); ++next) {
    NodeId carried = iterArgs[worklist[next]];
    buffers[baseSubsets[carried]].mayBeWritten = true;
    for (UseId use : getIncomingUses(carried, /*overBackEdges=*/true)) {
      const VirtualBuffer &buffer = buffers[useSubsets[use]];
      Operation *loopOp = order[loop.start].op;
      if (plan.isEquivalentToYield[carried])
        ;
      else if (buffer.readOnlySource)
        copyYield(use, Conflict::ReadOnly, buffer.readOnlySource);
      else if (buffer.isSaturated)
        copyYield(use, Conflict::AnalysisLimitExceeded, loopOp);
      else if (buffer.start < loop.start)
        copyYield(use, Conflict::YieldsValueDefinedAbove, loopOp);
      else if (isTaken(use) ||
               llvm::any_of(
                   buffers.getAliases(useSubsets[use]), [&](auto *alias) {
                     auto found = positionOfBuffer.find(alias->buffer);
                     return found != positionOfBuffer.end() &&
                            plan.isEquivalentToYield[iterArgs[found->second]];
                   }))
        copyYield(use, Conflict::AliasingYields, loopOp);

      taken[{graph.uses[use].point, useSubsets[use]->buffer}].push_back(
          useSubsets[use]);
      for (const BufferSubset *alias : buffers.getAliases(useSubsets[use]))
        if (auto found = positionOfBuffer.find(alias->buffer);
            found != positionOfBuffer.end() && !isWritten[found->second]) {
          isWritten.set(found->second);
          worklist.push_back(found->second);
        }
    }
  }

  if (isWritten.any())
    for (auto [position, carried] : llvm::enumerate(iterArgs))
      if (!isWritten[position] && !plan.isEquivalentToYield[carried])
        for (UseId use : getIncomingUses(carried, /*overBackEdges=*/true))
          if (buffers[useSubsets[use]].isSaturated || isTaken(use))
            copyYield(use, Conflict::AliasingYields, order[loop.start].op);
  return isWritten;
}

/// Tells the virtual buffers of the iter_args which buffers from outside they
/// may be.
void InPlaceAnalysis::computeIterArgAliases(const ProgramOrder::Loop &loop,
                                            ArrayRef<NodeId> iterArgs,
                                            const llvm::BitVector &isWritten) {
  // Results do not have their subsets yet, but keep virtual buffers alive.
  ProgramIndex exit = loop.isCFGLoop ? loop.end : loop.end + 1;
  auto keepAlive = [&](const BufferSubset *subset, ProgramIndex end) {
    buffers[subset].end = std::max(buffers[subset].end, end);
  };
  if (!loop.isCFGLoop)
    for (OpResult result : order[exit].op->getResults()) {
      if (!isTensor(result))
        continue;
      const Node &node = graph.nodes[graph.getNode(result)];
      if (BlockArgument iterArg = getTiedIterArg(result))
        keepAlive(baseSubsets[graph.getNode(iterArg)], node.end);
      else
        for (EdgeId edge : node.incoming)
          keepAlive(useSubsets[graph.edges[edge].from], node.end);
    }

  // Iter_args that pass buffers on to each other, or may share one, form a
  // group.
  llvm::IntEqClasses groups(iterArgs.size());
  DenseMap<unsigned, unsigned> carriedOfBuffer, firstReaderOfBuffer;
  for (auto [position, carried] : llvm::enumerate(iterArgs))
    carriedOfBuffer[baseSubsets[carried]->buffer] = position;
  for (auto [position, carried] : llvm::enumerate(iterArgs)) {
    const BufferSubset *own = baseSubsets[carried];
    for (EdgeId edge : graph.nodes[carried].incoming) {
      const BufferSubset *subset = useSubsets[graph.edges[edge].from];
      if (plan.isEquivalentToYield[carried])
        keepAlive(subset, buffers[own].end);
      for (const BufferSubset *alias : buffers.getAliases(subset)) {
        if (auto found = carriedOfBuffer.find(alias->buffer);
            found != carriedOfBuffer.end())
          groups.join(position, found->second);
        else if (!isWritten[position])
          groups.join(position,
                      firstReaderOfBuffer.try_emplace(alias->buffer, position)
                          .first->second);
      }
    }
  }
  groups.compress();
  for (NodeId carried : iterArgs)
    buffers[baseSubsets[carried]].isAlwaysLive = false;

  // A written iter_arg only ever gets the buffer of a written iter_arg, or a
  // new one.
  struct Group {
    VirtualBuffers::AliasInfo ofWritten, ofAll;
    SmallVector<unsigned> unwritten;
  };
  SmallVector<Group, 1> info(groups.getNumClasses());
  SmallVector<VirtualBuffers::AliasInfo, 1> entries(iterArgs.size());
  SmallVector<SmallVector<const BufferSubset *, 4>, 1> targets;
  for (auto [position, carried] : llvm::enumerate(iterArgs)) {
    Group &group = info[groups[position]];
    for (EdgeId index : graph.nodes[carried].incoming) {
      const Edge &edge = graph.edges[index];
      const BufferSubset *subset = useSubsets[edge.from];
      if (!graph.isBackEdge(edge)) {
        buffers.collect(entries[position], subset, exit);
        if (isWritten[position])
          buffers.collect(group.ofWritten, subset, exit);
      }
      // Of a yield, only what is outside matters, and not on which iteration.
      for (const BufferSubset *alias : buffers.getAliases(subset))
        buffers.collect(
            group.ofAll,
            BufferSubsetTable::getInvariantSuperset(alias, loop.start), exit);
    }
    if (!isWritten[position])
      group.unwritten.push_back(carried);
    targets.push_back(buffers.getAliases(baseSubsets[carried]));
  }
  for (Group &group : info)
    llvm::erase_if(group.ofAll.subsets, [&](const BufferSubset *subset) {
      return buffers[subset].start >= loop.start;
    });

  for (auto [position, carried] : llvm::enumerate(iterArgs)) {
    Group &group = info[groups[position]];
    VirtualBuffers::AliasInfo sources = plan.isEquivalentToYield[carried]
                                            ? entries[position]
                                        : isWritten[position] ? group.ofWritten
                                                              : group.ofAll;
    for (const BufferSubset *target : targets[position]) {
      if (!buffers[target].isAliveAfter(loop.end))
        continue;
      buffers.mergeAliasInfo(buffers[target].whole, sources);
      if (isWritten[position])
        continue;
      for (unsigned other : group.unwritten)
        if (other != carried && !buffers[target].isSaturated &&
            buffers[baseSubsets[other]].isAliveAfter(loop.end))
          for (const BufferSubset *alias :
               targets[carriedOfBuffer[baseSubsets[other]->buffer]])
            buffers.link(buffers[target].whole, alias);
    }

    SmallVector<UseId, 2> inits =
        getIncomingUses(carried, /*overBackEdges=*/false);
    if (plan.isEquivalentToYield[carried] && inits.size() == 1)
      resolvedIterArgs[baseSubsets[carried]] =
          resolveIterArg(useSubsets[inits.front()]);
  }
}
