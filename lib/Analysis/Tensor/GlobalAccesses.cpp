//===- GlobalAccesses.cpp - Tensors that live in globals ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Tensor/InPlaceAnalysis.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

using namespace mlir;
using namespace mlir::hone;

// A loaded tensor views its global. It may be updated there if the global is
// overwritten before anything else can read it.

/// The name of the global that `op` loads or stores, or null.
static Attribute getGlobalName(Operation *op) {
  if (auto load = dyn_cast<ml_program::GlobalLoadOp>(op))
    return load.getGlobal();
  if (auto store = dyn_cast<ml_program::GlobalStoreOp>(op))
    return store.getGlobal();
  return nullptr;
}

/// Whether `op` may access a global that it does not name.
static bool mayAccessAnyGlobal(Operation *op, TransitiveEffects &effects) {
  return !getGlobalName(op) && mayAccessUnknownMemory(op) &&
         (!isa<CallOpInterface>(op) || effects.mayAccessUnknownMemory(op));
}

void InPlaceAnalysis::findOverwrittenLoads() {
  DenseMap<Attribute, ProgramIndex> lastAccesses;
  ProgramIndex lastUnknownAccess = 0;
  for (ProgramIndex point : llvm::seq<ProgramIndex>(1, order.size())) {
    Operation *op = order[point].op;
    Attribute name = getGlobalName(op);
    if (!name) {
      if (mayAccessAnyGlobal(op, options.effects))
        lastUnknownAccess = point;
      continue;
    }
    ProgramIndex previous = std::exchange(lastAccesses[name], point);
    if (isa<ml_program::GlobalStoreOp>(op) && previous > lastUnknownAccess &&
        isa<ml_program::GlobalLoadOp>(order[previous].op) &&
        order[previous].op->getBlock() == op->getBlock() &&
        mayHaveSSADominance(*op->getParentRegion()))
      overwrittenLoads.insert(order[previous].op);
  }
}

bool InPlaceAnalysis::isImmutableGlobalLoad(Operation *op) {
  auto load = dyn_cast<ml_program::GlobalLoadOp>(op);
  return load &&
         !load.getGlobalOp(options.effects.getSymbolTables()).getIsMutable();
}

bool InPlaceAnalysis::defineLoadedGlobal(NodeId index) {
  auto load =
      graph.nodes[index].value.getDefiningOp<ml_program::GlobalLoadOp>();
  if (!load)
    return false;
  if (viewsOfGlobal.empty())
    findOverwrittenLoads();
  SmallVector<NodeId, 1> &views = viewsOfGlobal[load.getGlobal()];
  llvm::erase_if(views,
                 [&](NodeId other) { return isDead(baseSubsets[other]); });
  // An update would overwrite the earlier views.
  if (views.empty() && overwrittenLoads.contains(load))
    buffers[baseSubsets[index]].readOnlySource = nullptr;
  views.push_back(index);
  return true;
}

void InPlaceAnalysis::visitGlobalWrites(ProgramIndex point) {
  Operation *op = order[point].op;
  Write write{TensorUseDefGraph::kNoUse, point, nullptr};
  auto store = dyn_cast<ml_program::GlobalStoreOp>(op);
  if (!store) {
    if (mayWriteUnknownMemory(op) && mayAccessAnyGlobal(op, options.effects))
      for (auto &entry : viewsOfGlobal)
        copyClobberedViews(entry.second, write);
    return;
  }
  auto *found = viewsOfGlobal.find(store.getGlobal());
  if (found == viewsOfGlobal.end() || found->second.empty())
    return;
  SmallVector<NodeId, 1> &views = found->second;
  const BufferSubset *latest = baseSubsets[views.back()];
  // From here on, an update in place would change the global.
  for (const BufferSubset *alias : buffers.getAliases(latest))
    if (!buffers[alias].readOnlySource)
      buffers[alias].readOnlySource = op;
  UseId source = *graph.getUsesAt(point).begin();
  if (views.size() == 1 && resolveIterArg(useSubsets[source]) == latest &&
      !buffers[latest].isSaturated) {
    // The store changes nothing, but a memref of the tensor still could.
    if (!graph.hasToBufferOps())
      return;
    write.ignoredUse = source;
  }
  copyClobberedViews(views, write);
}
