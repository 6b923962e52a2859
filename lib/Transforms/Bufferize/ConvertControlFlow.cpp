//===- ConvertControlFlow.cpp - Ops that pass tensors on ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Bufferize/BufferizationRewriter.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

/// Makes the operand of `use` its buffer, as `type`.
void BufferizationRewriter::setBufferOperand(UseId use, BaseMemRefType type) {
  OpBuilder::InsertionGuard guard(rewriter);
  OpOperand *operand = graph.uses[use].operand;
  Operation *op = operand->getOwner();
  rewriter.setInsertionPoint(op);
  useBuffers[use] = builder.castOrCopy(op->getLoc(), useBuffers[use], type);
  rewriter.modifyOpInPlace(op, [&] { operand->set(useBuffers[use]); });
}

/// Converts a block argument or a result, once all that reach it other than
/// over a back edge have their buffers.
void BufferizationRewriter::convertPhi(NodeId index) {
  const TensorUseDefGraph::Node &node = graph.nodes[index];
  Value value = node.value;
  bool isSharedOutput = hone::hasSharedOutputs(order[node.definition].op) &&
                        (node.isLoopCarried || isa<OpResult>(value));
  auto result = dyn_cast<OpResult>(value);
  if (BlockArgument iterArg = result ? getTiedIterArg(result) : nullptr) {
    Value carried = carriedBuffers.at(graph.getNode(iterArg));
    if (isSharedOutput) {
      rewriter.remapHandles(value, carried);
      return setBuffer(index, carried);
    }
    value.setType(carried.getType());
    if (plan.isEquivalentToYield[graph.getNode(iterArg)])
      builder.setBase(value, builder.getBase(carried));
    return setBuffer(index, value);
  }

  Operation *ownerOp = order[node.definition].op;
  if (ownerOp->getNumRegions() &&
      (ownerOps.empty() || ownerOps.back() != ownerOp))
    ownerOps.push_back(ownerOp);
  SmallVector<UseId, 2> sources;
  for (EdgeId edge : node.incoming)
    if (!graph.isBackEdge(graph.edges[edge]) || isa<OpResult>(value))
      sources.push_back(graph.edges[edge].from);
  if (isSharedOutput) {
    // The loop cannot carry buffers. The caller drops the dead tensor.
    hasSharedOutputs = true;
    UseId init = sources.front();
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.remapHandles(value, useBuffers[init]);
    setBuffer(index, carriedBuffers[index] = useBuffers[init]);
    rewriter.setInsertionPoint(ownerOp);
    graph.uses[init].operand->set(
        builder.toTensor(value.getLoc(), node.type, useBuffers[init]));
    return;
  }

  bool changesBuffer = node.isLoopCarried && !plan.isEquivalentToYield[index];
  BaseMemRefType type =
      changesBuffer ? layouts.getNodeType(scope, index) : nullptr;
  for (UseId use : sources)
    type = joinLayouts(type, cast<BaseMemRefType>(useBuffers[use].getType()));
  // No path reaches it.
  if (!type)
    type = builder.getOptions().getNewBufferType(node.type);
  for (UseId use : sources)
    setBufferOperand(use, type);
  value.setType(type);
  if (node.isLoopCarried)
    carriedBuffers[index] = value;

  auto getBase = [&](UseId use) { return builder.getBase(useBuffers[use]); };
  if (!changesBuffer && !sources.empty() &&
      llvm::all_equal(llvm::map_range(sources, getBase)))
    builder.setBase(value, getBase(sources.front()));
  setBuffer(index, value);
}

void BufferizationRewriter::convertBackEdges(ProgramIndex point) {
  for (UseId use : graph.getUsesAt(point))
    for (const TensorUseDefGraph::Edge &edge :
         graph.getEdges(graph.uses[use])) {
      if (!graph.nodes[edge.to].isLoopCarried || !graph.isBackEdge(edge))
        continue;
      Value carried = carriedBuffers.at(edge.to);
      if (plan.isEquivalentToYield[edge.to]) {
        createCopyIfNeeded(use, carried);
        useBuffers[use] = carried;
      }
      setBufferOperand(use, cast<BaseMemRefType>(carried.getType()));
    }
}
