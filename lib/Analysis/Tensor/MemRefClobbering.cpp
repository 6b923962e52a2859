//===- MemRefClobbering.cpp - Tensors that live in memrefs ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A tensor is a value, also when it comes from `to_tensor` or a global. If its
// memory may change while it is needed, it is copied where it is defined.

#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Tensor/InPlaceAnalysis.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::hone;

/// If `index` views memory, ties it to the other tensors that do.
void InPlaceAnalysis::defineMemRefBackedTensor(NodeId index) {
  const Node &node = graph.nodes[index];
  Operation *op = node.value.getDefiningOp();
  if (!op || !node.incoming.empty())
    return;
  const BufferSubset *subset = nodeSubsets[index];
  auto toTensor =
      getViewedMemRef(op) ? cast<bufferization::ToTensorOp>(op) : nullptr;
  bool loadsGlobal =
      !toTensor && !buffers[subset].isWritable() &&
      graph.kinds[order[node.definition].begin] == TensorOpKind::Bufferizable &&
      !isMemoryEffectFree(op);
  if ((!toTensor && !loadsGlobal) || isImmutableGlobalLoad(op))
    return;

  const MemRefAliasSets::Set *set =
      toTensor ? graph.memrefs->lookup(toTensor.getBuffer()) : nullptr;
  // On a later iteration, nothing would tell that an iter_arg views this
  // memory.
  if (node.carryingLoopStart <= node.definition &&
      (!set || set->start < node.carryingLoopStart || set->isShared) &&
      (!set || set->isWritten || set->isShared || toTensor.getWritable())) {
    plan.definitionCopies[index].push_back(
        {{},
         {Conflict::LoopCarriedDependence, op,
          order[node.carryingLoopStart].op}});
    buffers[subset].readOnlySource = nullptr;
    return;
  }

  baseSubsets[index] = subset;
  buffers[subset].aliasesMemRef = buffers[subset].isAlwaysLive = true;
  buffers[subset].isShared = !set || set->isShared;
  if (defineLoadedGlobal(index))
    return;
  if (!set || set->isCaptured || (set->isShared && !toTensor.getRestrict()))
    viewsOfSharedMemory.push_back(index);
  if (!set)
    return;
  VirtualBuffers::AliasInfo sources;
  SmallVector<NodeId, 1> &views = viewsOfSet[set];
  llvm::erase_if(views, [&](unsigned other) {
    Value value = graph.nodes[other].value;
    if (isTensor(value) && isDead(baseSubsets[other]))
      return true;
    auto otherOp = value.getDefiningOp<bufferization::ToTensorOp>();
    if (!otherOp || !otherOp.getRestrict() || !toTensor.getRestrict() ||
        otherOp.getBuffer() == toTensor.getBuffer())
      buffers.collect(sources,
                      otherOp ? baseSubsets[other] : nodeSubsets[other],
                      buffers.currentPoint);
    return false;
  });
  sources.readOnlySource = nullptr;
  buffers.mergeAliasInfo(subset, sources);
  views.push_back(index);
}

/// Whether no tensor that may live in `subset` is used again.
bool InPlaceAnalysis::isDead(const BufferSubset *subset) {
  return llvm::all_of(buffers.getAliases(subset),
                      [&](const BufferSubset *alias) {
                        return buffers[alias].end < buffers.currentPoint;
                      });
}

/// Gives the use `index` a copy if others may access its buffer at a time when
/// the analysis could let another tensor have it.
void InPlaceAnalysis::isolateEscapingUse(UseId index) {
  const Use &use = graph.uses[index];
  Operation *op = getOwner(index);
  Conflict conflict{Conflict::Escapes, op, op};
  auto toBuffer = dyn_cast<bufferization::ToBufferOp>(op);
  if (!toBuffer || !use.operand || !graph.memrefs) {
    if (!use.escapes)
      return;
    // A copy in an asynchronous region would come too late.
    plan.definitionCopies[use.node].push_back({{index}, conflict});
    useSubsets[index] = buffers.add(graph.nodes[use.node].type,
                                    graph.nodes[use.node].definition);
    buffers[useSubsets[index]].readOnlySource = op;
    return;
  }

  // Callers do not know that a returned memref may view one of their tensors.
  auto mayViewCallerTensor = [&] {
    const VirtualBuffer &buffer = buffers[useSubsets[index]];
    return buffer.start == 0 || buffer.isSaturated || order[use.point].loop ||
           llvm::any_of(buffers.getAliases(useSubsets[index]),
                        [&](const BufferSubset *alias) {
                          return buffers[alias].aliasesMemRef;
                        }) ||
           llvm::any_of(
               cast<FunctionOpInterface>(order.getRoot()).getResultTypes(),
               llvm::IsaPred<TensorType>);
  };
  if (use.escapes || (options.hasCallers &&
                      graph.memrefs->lookup(toBuffer.getBuffer())->isReturned &&
                      mayViewCallerTensor()))
    markOutOfPlace(index, conflict);
}

void InPlaceAnalysis::visitMemoryWrites(ProgramIndex point) {
  if (!viewsOfGlobal.empty())
    visitGlobalWrites(point);
  if (viewsOfSet.empty() && viewsOfSharedMemory.empty())
    return;
  Operation *op = order[point].op;
  Write write{TensorUseDefGraph::kNoUse, point, nullptr};
  bool writesSharedMemory =
      !viewsOfSharedMemory.empty() && mayWriteUnknownMemory(op);
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isa<BaseMemRefType>(operand.get().getType()) || !mayWrite(operand))
      continue;
    if (!graph.memrefs) {
      writesSharedMemory = true;
      continue;
    }
    const MemRefAliasSets::Set *set = graph.memrefs->lookup(operand.get());
    SmallVector<NodeId, 1> &views = viewsOfSet[set];
    if (isa<bufferization::MaterializeInDestinationOp>(op))
      for (NodeId view : views) {
        auto toTensor =
            graph.nodes[view].value.getDefiningOp<bufferization::ToTensorOp>();
        UseId source = *graph.getUsesAt(point).begin();
        if (toTensor && toTensor.getBuffer() == operand.get() &&
            markIfRedundant(source, baseSubsets[view])) {
          // The tensor may yet turn out to be a copy.
          plan.actions[source] = UseAction::ElideCopyIfSameBuffer;
          write.ignoredUse = source;
        }
      }
    writesSharedMemory |= set->isShared;
    if (write.ignoredUse == TensorUseDefGraph::kNoUse)
      copyClobberedViews(views, write);
  }
  if (writesSharedMemory)
    copyClobberedViews(viewsOfSharedMemory, write);
}

/// Copies those of `views` that are needed after `write`.
void InPlaceAnalysis::copyClobberedViews(SmallVectorImpl<NodeId> &views,
                                         Write write) {
  llvm::erase_if(views, [&](NodeId view) {
    if (!isTensor(graph.nodes[view].value))
      return false;
    write.subset = baseSubsets[view];
    if (isDead(write.subset) || !buffers[write.subset].aliasesMemRef)
      return true;
    ConflictingReads reads = findConflictingReads(write, /*findAll=*/false);
    if (!reads.conflict && reads.uses.empty() &&
        !buffers[write.subset].isSaturated)
      return false;
    Operation *op = order[write.point].op;
    SmallVector<CopyAtDefinition, 1> &copies = plan.definitionCopies[view];
    copies.insert(copies.begin(),
                  {{},
                   {Conflict::MemRefClobbered, op,
                    reads.uses.empty() ? op : getOwner(reads.uses.front())}});
    buffers[write.subset].aliasesMemRef = false;
    return true;
  });
}
