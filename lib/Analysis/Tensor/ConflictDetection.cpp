//===- ConflictDetection.cpp - Conflicts, and the cheapest way out --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/InPlaceAnalysis.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace mlir::hone;

/// The comparisons that a write may make even when the shared limit is reached.
static constexpr int64_t kQueriesPerWrite = 128;
/// With more conflicting reads than this, no way out but a copy is tried.
static constexpr unsigned kMaxConflictingReads = 16;

/// Up to this many uses of a tensor are compared with a write one by one.
static constexpr size_t kMaxScannedUses = 64;

/// Marks the use `source` if it already is at `destination`.
bool InPlaceAnalysis::markIfRedundant(UseId source,
                                      const BufferSubset *destination) {
  if (resolveIterArg(useSubsets[source])->stripReshape() !=
      destination->stripReshape())
    return false;
  plan.actions[source] = buffers[destination].mayBeWritten
                             ? UseAction::ElideCopyIfSameBuffer
                             : UseAction::ElideCopy;
  return true;
}

void InPlaceAnalysis::markOutOfPlace(UseId use, Conflict conflict) {
  LDBG("hone-in-place") << "conflict " << int(conflict.kind) << " with "
                        << conflict.other.name << " copies for "
                        << conflict.write.location;
  plan.actions[use] = UseAction::OutOfPlace;
  plan.conflicts.try_emplace(use, conflict);
  const Node &node = graph.nodes[graph.uses[use].node];
  useSubsets[use] = buffers.add(node.value.getType(), graph.uses[use].point);
  buffers[useSubsets[use]].end = node.end;
  buffers[useSubsets[use]].mayBeWritten = true;
}

/// Whether the buffer of `index` rules a write out, whatever lives in it.
std::optional<Conflict> InPlaceAnalysis::findBufferConflict(UseId index) {
  const Use &use = graph.uses[index];
  const VirtualBuffer &buffer = buffers[useSubsets[index]];
  Operation *op = getOwner(index);
  if (buffer.readOnlySource)
    return Conflict{Conflict::ReadOnly, op, buffer.readOnlySource};
  if (use.mustBeOutOfPlace)
    return Conflict{Conflict::LoopCarriedDependence, op,
                    order[order.getLoopAt(use.point).start].op};
  if (buffer.isSaturated)
    return Conflict{Conflict::AnalysisLimitExceeded, op, op};
  const ProgramOrder::Loop &loop = order.getLoopAt(use.point);
  if (buffer.start < loop.parallelStart)
    return Conflict{Conflict::ParallelWrite, op, order[loop.parallelStart].op};
  if (buffer.start < loop.start)
    for (const Edge &edge : graph.getEdges(use))
      if (ProgramIndex start = graph.nodes[edge.to].carryingLoopStart;
          start <= use.point)
        return Conflict{Conflict::LoopCarriedDependence, op, order[start].op};
  return std::nullopt;
}

void InPlaceAnalysis::analyzeWrite(UseId index) {
  const Use &use = graph.uses[index];
  assert(useSubsets[index] && "expected a visited use");
  Operation *op = getOwner(index);
  const BufferSubset *written =
      getAccessedSubset(useSubsets[index], *use.operand);
  if (getInsertion(op) && markIfRedundant(index - 1, written))
    return;
  // Undefined contents need no copy yet, but would after this write, so check
  // the whole buffer. Other subsets may already hold sources of later
  // insertions.
  if (graph.nodes[use.node].isUndefined && !getInsertion(op))
    written = useSubsets[index];

  // An insertion into a shared output has no result that could move.
  bool isParallelInsert = isa<tensor::ParallelInsertSliceOp>(op);
  bool wantsInPlace =
      isParallelInsert ||
      (graph.kinds[use.point] == TensorOpKind::Bufferizable &&
       !graph.nodes[use.node].isUndefined &&
       cast<bufferization::BufferizableOpInterface>(op).mustBufferizeInPlace(
           *use.operand, graph.analysisState));
  bool costsCopy = use.isContentLive && !graph.nodes[use.node].isSplat;

  std::optional<Conflict> conflict = findBufferConflict(index);
  if (!conflict) {
    ConflictingReads reads = findConflictingReads({index, use.point, written},
                                                  costsCopy || wantsInPlace);
    conflict = reads.conflict;
    if (!conflict && !reads.uses.empty()) {
      if (costsCopy || wantsInPlace)
        recordReadHoistCandidate(reads.uses, use.point);
      if (!(costsCopy || wantsInPlace) ||
          !tryCopyAtDefinition(reads.uses, index, wantsInPlace))
        conflict = Conflict{Conflict::ReadAfterWrite, op,
                            getOwner(reads.uses.front())};
    }
  }
  if (!conflict)
    return buffers.markWritten(written);

  // Only the buffer of an argument or a memref can be told from a copy.
  const VirtualBuffer &buffer = buffers[written];
  if (wantsInPlace && !plan.failure &&
      (isParallelInsert || buffer.aliasesMemRef ||
       (buffer.argument && isa<FunctionOpInterface>(order.getRoot()))))
    plan.failure = {op, *conflict};
  markOutOfPlace(index, *conflict);
}

InPlaceAnalysis::ConflictingReads
InPlaceAnalysis::findConflictingReads(const Write &write, bool findAll) {
  remainingQueries = std::max<int64_t>(remainingQueries, 0) + kQueriesPerWrite;
  Operation *op = order[write.point].op;
  ConflictingReads reads;
  for (const BufferSubset *subset : buffers.getAliases(write.subset)) {
    VirtualBuffer &buffer = buffers[subset];
    // Dead entries are dropped as the search comes across them.
    auto scan = [&](SubsetIndex &entries, const BufferSubset *probe,
                    auto getEnd, auto visit) {
      entries.visitOverlapping(probe, [&](unsigned entry) {
        if (reads.conflict ||
            reads.uses.size() > (findAll ? kMaxConflictingReads : 0))
          return SubsetIndex::Stop;
        if (getEnd(entry) < buffers.currentPoint)
          return SubsetIndex::Erase;
        if (--remainingQueries < 0)
          reads.conflict = {Conflict::AnalysisLimitExceeded, op, op};
        else
          visit(entry);
        return SubsetIndex::Keep;
      });
    };
    scan(
        buffer.activeUses, subset,
        [&](UseId use) { return graph.uses[use].activeUntil; },
        [&](UseId index) {
          const Use &use = graph.uses[index];
          if (index == write.use || use.point > write.point)
            return;
          // A write to a memref disturbs only an op that is still reading.
          if (write.use == TensorUseDefGraph::kNoUse &&
              (use.point == write.point || !use.isContentLive ||
               graph.kinds[use.point] == TensorOpKind::ControlFlow ||
               isa<bufferization::ToBufferOp>(getOwner(index))))
            return;
          ProgramIndex carriedStart = 0;
          for (const Edge &edge : graph.getEdges(use))
            if (graph.nodes[edge.to].isLoopCarried)
              carriedStart = graph.nodes[edge.to].definition;
          bool isActive = use.point == write.point
                              ? use.writes || carriedStart
                              : carriedStart <= write.point;
          if (isActive && subsets.mayOverlap(useSubsets[index], subset))
            reads.conflict = {Conflict::AliasesActiveOperand, op,
                              getOwner(index)};
        });
    // Another iteration may write another part of a tensor from outside.
    const ProgramOrder::Loop *loop =
        order.getOutermostLoopAfter(write.point, buffer.firstDefinition);
    scan(
        buffer.nodes,
        loop ? BufferSubsetTable::getInvariantSuperset(subset, loop->start)
             : subset,
        [&](NodeId node) {
          return nodeSubsets[node]->buffer == subset->buffer
                     ? graph.nodes[node].lastUse
                     : 0;
        },
        [&](NodeId node) {
          findConflictingReadsOf(node, write, subset, findAll, reads);
        });
  }
  if (reads.uses.size() > kMaxConflictingReads)
    reads.conflict = {Conflict::ReadAfterWrite, op,
                      getOwner(reads.uses.front())};
  return reads;
}

ArrayRef<UseId>
InPlaceAnalysis::getCandidateReads(NodeId index, const BufferSubset *written,
                                   ProgramIndex from,
                                   SmallVectorImpl<UseId> &storage) {
  const Node &node = graph.nodes[index];
  ArrayRef<UseId> uses = node.liveUses;
  uses = uses.drop_front(
      llvm::partition_point(
          uses, [&](UseId use) { return graph.uses[use].point < from; }) -
      uses.begin());
  if (uses.size() <= kMaxScannedUses || !isTensor(node.value))
    return uses;
  const BufferSubset *subset = nodeSubsets[index];
  auto [entry, isNew] = readsOfNode.try_emplace({index, subset});
  for (UseId use :
       ArrayRef(node.liveUses).take_front(isNew ? node.liveUses.size() : 0)) {
    OpOperand *operand = graph.uses[use].operand;
    entry->second.insert(operand && !graph.uses[use].writes
                             ? getAccessedSubset(subset, *operand)
                             : subset,
                         use);
  }
  // If the index rules out too few, a scan in order ends sooner.
  entry->second.visitOverlapping(written, [&](UseId use) {
    storage.push_back(use);
    return storage.size() > kMaxScannedUses ? SubsetIndex::Stop
                                            : SubsetIndex::Keep;
  });
  if (storage.size() > kMaxScannedUses)
    return uses;
  llvm::erase_if(storage,
                 [&](UseId use) { return graph.uses[use].point < from; });
  llvm::sort(storage);
  return storage;
}

void InPlaceAnalysis::findConflictingReadsOf(NodeId index, const Write &write,
                                             const BufferSubset *written,
                                             bool findAll,
                                             ConflictingReads &reads) {
  const Node &node = graph.nodes[index];
  if (node.definition > write.point)
    return;
  // Earlier and later iterations write other parts of a tensor from outside.
  const ProgramOrder::Loop *loop =
      order.getOutermostLoopAfter(write.point, node.definition);
  if (loop)
    written = BufferSubsetTable::getInvariantSuperset(written, loop->start);
  const BufferSubset *subset = nodeSubsets[index];
  if (!subsets.mayOverlap(subset, written))
    return;

  ProgramIndex from = loop ? loop->start : write.point;
  SmallVector<UseId> storage;
  ArrayRef<UseId> uses = getCandidateReads(index, written, from, storage);
  for (const UseId *next = uses.begin();
       next != uses.end() && reads.uses.size() <= kMaxConflictingReads;
       ++next) {
    const Use &use = graph.uses[*next];
    bool repeats = loop && use.point <= loop->end;
    if (!repeats && use.point == write.point) {
      if (*next == write.use || *next == write.ignoredUse ||
          plan.actions[*next] == UseAction::OutOfPlace)
        continue;
      if (write.use != TensorUseDefGraph::kNoUse &&
          graph.uses[write.use].writes &&
          graph.kinds[use.point] == TensorOpKind::Bufferizable &&
          isTensor(node.value) &&
          BufferSubsetTable::areSameOrDisjoint(subset, useSubsets[write.use]) &&
          isElementwiseAccess(*use.operand, *graph.uses[write.use].operand))
        continue;
    }
    if (--remainingQueries < 0) {
      Operation *op = order[write.point].op;
      reads.conflict = {Conflict::AnalysisLimitExceeded, op, op};
      return;
    }
    if (!repeats && !mayExecuteAfter(*next, write)) {
      if (order[write.point].op->getNumSuccessors())
        continue;
      // The other cases of a switch go at once.
      ProgramIndex end =
          order.skipUnreachable(write.point, use.point, node.definition);
      next = std::partition_point(
                 next, uses.end(),
                 [&](UseId other) { return graph.uses[other].point < end; }) -
             1;
      continue;
    }
    if (!readsWrittenSubset(*next, subset, written))
      continue;
    reads.uses.push_back(*next);
    if (!findAll)
      return;
  }
}

/// Whether the use `index` may come after `write` on the same iteration.
bool InPlaceAnalysis::mayExecuteAfter(UseId index, const Write &write) {
  const Use &use = graph.uses[index];
  ProgramIndex from = write.point,
               definition = graph.nodes[use.node].definition;
  // A branch passes its operand to a loop on one of its edges only.
  if (write.use != TensorUseDefGraph::kNoUse &&
      order[from].op->getNumSuccessors() > 1) {
    auto getTarget = [&](const Use &operand) {
      return graph.nodes[graph.getEdges(operand).front().to].definition;
    };
    ProgramIndex header = getTarget(graph.uses[write.use]);
    const ProgramOrder::Loop &loop = order.getLoopAt(header);
    bool isReducible = order.getLoops()[loop.parent].start <= from;
    if (isReducible && use.point < header)
      return use.point == from && (!use.numEdges || getTarget(use) == header);
    if (isReducible)
      from = header;
  }
  return use.point <= from || order.mayReach(from, use.point, definition);
}

/// Follows the chain of insertions into `node`, which is at `subset`, to the
/// destination of one that overwrites `written`, or else to its end.
NodeId InPlaceAnalysis::skipInsertions(NodeId node, const BufferSubset *subset,
                                       const BufferSubset *written) {
  auto getInsertionInto = [&](NodeId destination) -> const Use * {
    ArrayRef<UseId> uses = graph.nodes[destination].liveUses;
    const Use *use = uses.size() == 1 ? &graph.uses[uses.front()] : nullptr;
    return use && use->writes && !use->reads && use->numEdges == 1 &&
                   overwritesAccessedSlice(*use->operand)
               ? use
               : nullptr;
  };
  if (!getInsertionInto(node))
    return node;
  if (!chainOfNode.contains({node, subset})) {
    InsertionChain &chain = chains.emplace_back();
    chain.nodes.push_back(node);
    while (const Use *use = getInsertionInto(chain.nodes.back())) {
      unsigned position = chain.nodes.size() - 1;
      if (!chainOfNode
               .try_emplace({chain.nodes.back(), subset}, &chain, position)
               .second)
        break;
      chain.insertions.insert(getAccessedSubset(subset, *use->operand),
                              position);
      chain.nodes.push_back(graph.getEdges(*use).front().to);
    }
  }
  auto [chain, first] = chainOfNode.at({node, subset});
  NodeId found = chain->nodes.back();
  chain->insertions.visitOverlapping(written, [&](unsigned position) {
    NodeId destination = chain->nodes[position];
    if (position < first ||
        !subsets.contains(
            getAccessedSubset(subset, *getInsertionInto(destination)->operand),
            written))
      return SubsetIndex::Keep;
    found = destination;
    return SubsetIndex::Stop;
  });
  return found;
}

/// Whether `index`, a needed use of a tensor at `subset`, needs any of
/// `written`.
bool InPlaceAnalysis::readsWrittenSubset(UseId index,
                                         const BufferSubset *subset,
                                         const BufferSubset *written) {
  SmallVector<unsigned> worklist{index};
  while (!worklist.empty()) {
    const Use &use = graph.uses[worklist.pop_back_val()];
    const Node &node = graph.nodes[use.node];
    if (--remainingQueries < 0 || !isTensor(node.value))
      return true;
    if (!use.operand) {
      // A shared output keeps what this thread does not insert.
      if (!isInsertedByThread(use.node, written))
        return true;
      continue;
    }
    const BufferSubset *accessed = getAccessedSubset(subset, *use.operand);
    if (!use.writes) {
      if (subsets.mayOverlap(accessed, written))
        return true;
      continue;
    }
    if (use.reads || use.numEdges != 1)
      return true;
    if (overwritesAccessedSlice(*use.operand) &&
        subsets.contains(accessed, written))
      continue;
    llvm::append_range(worklist,
                       graph
                           .nodes[skipInsertions(graph.getEdges(use).front().to,
                                                 subset, written)]
                           .liveUses);
  }
  return false;
}

/// Moves the tensors of `reads` out of the subset of `write`, if they
/// are smaller than its destination or if `ignoreCost` is set.
bool InPlaceAnalysis::tryCopyAtDefinition(ArrayRef<UseId> reads, UseId write,
                                          bool ignoreCost) {
  ProgramIndex point = graph.uses[write].point;
  std::optional<int64_t> destinationSize =
      getNumElements(graph.nodes[graph.uses[write].node].value);
  llvm::SmallMapVector<unsigned, CopyAtDefinition, 2> copies;
  for (UseId read : reads) {
    NodeId index = graph.uses[read].node;
    const Node &node = graph.nodes[index];
    if (copies.contains(index))
      continue;
    if (!isTensor(node.value) || plan.definitionCopies.contains(index))
      return false;
    if (!ignoreCost && !node.isSplat) {
      const BufferSubset *subset = nodeSubsets[index]->stripReshape();
      const BufferSubset *destination = useSubsets[write]->stripReshape();
      std::optional<int64_t> size = getNumElements(node.value);
      // A further copy must be profitable.
      if (size && destinationSize
              ? (*destinationSize -= *size) <= int64_t(copies.size()) * *size
              : !copies.empty() || subset == destination ||
                    !subsets.contains(destination, subset))
        return false;
    }

    Conflict conflict{Conflict::ReadAfterWrite, getOwner(write),
                      getOwner(read)};
    CopyAtDefinition &copy =
        copies.insert({index, {{}, conflict}}).first->second;
    const ProgramOrder::Loop *loop =
        order.getOutermostLoopAfter(point, node.definition);
    remainingQueries -= node.uses.size();
    for (UseId other : node.uses) {
      const Use &use = graph.uses[other];
      bool isVisited = use.point <= buffers.currentPoint;
      if (other == write && loop && use.isContentLive)
        return false;
      if (other == write || use.point < (loop ? loop->start : point) ||
          (isVisited && !use.isContentLive))
        continue;
      // What visited uses forwarded has its subset already.
      if (!use.operand ||
          (isVisited && (use.writes || use.numEdges ||
                         plan.actions[other] != UseAction::InPlace)))
        return false;
      copy.uses.push_back(other);
    }
  }

  for (auto &[index, copy] : copies) {
    assert(graph.nodes[index].definition <= point && "copy after the write");
    const Node &node = graph.nodes[index];
    setSubset(index, buffers.add(node.value.getType(), node.definition));
    for (UseId use : copy.uses)
      useSubsets[use] = nodeSubsets[index];
    plan.definitionCopies[index].push_back(std::move(copy));
  }
  return true;
}

void InPlaceAnalysis::recordReadHoistCandidate(ArrayRef<UseId> reads,
                                               ProgramIndex point) {
  ReadHoistCandidate hoist{order[point].op, {}};
  for (UseId read : reads) {
    const Use &use = graph.uses[read];
    if (use.point <= order[point].end || use.writes || !use.operand ||
        order.getBlock(use.point) != order.getBlock(point) ||
        graph.kinds[use.point] != TensorOpKind::Bufferizable ||
        order.getOutermostLoopAfter(point, graph.nodes[use.node].definition))
      return;
    hoist.readers.push_back(getOwner(read));
  }
  plan.hoists.push_back(std::move(hoist));
}
