//===- ValueFlow.cpp - Which operands reach which values ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Support/BranchUtils.h"
#include "Support/Workarounds.h"
#include "hone/Analysis/Targets.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::hone;

static void reportRange(OperandRange operands, ValueRange inputs,
                        function_ref<void(FlowEdge)> callback) {
  if (operands.size() != inputs.size())
    return;
  for (auto [index, input] : llvm::enumerate(inputs))
    callback({operands.getBase() + index, input, FlowEdge::Control});
}

OpOperand *hone::getViewSource(Value value) {
  Operation *op = value.getDefiningOp();
  // These are views that do not say so.
  if (isa_and_present<memref::TransposeOp, memref::DistinctObjectsOp>(op))
    return &op->getOpOperand(cast<OpResult>(value).getResultNumber());
  auto view = dyn_cast_or_null<ViewLikeOpInterface>(op);
  if (!view || view.getViewDest() != value)
    return nullptr;
  OpOperand *source =
      llvm::find_if(op->getOpOperands(), [&](OpOperand &operand) {
        return operand.get() == view.getViewSource();
      });
  return source == op->getOpOperands().end() ? nullptr : source;
}

Value hone::skipViews(Value value) {
  while (OpOperand *source = getViewSource(value))
    value = source->get();
  return value;
}

void hone::forEachFlowEdge(Operation *op,
                           function_ref<void(FlowEdge)> callback) {
  if (getControlFlowKind(op) == ControlFlowKind::ForLoop ||
      hasSharedOutputs(op)) {
    // Their region interfaces leave out edges that types must agree along.
    auto loop = cast<LoopLikeOpInterface>(op);
    bool initsReachResults = !hasSharedOutputs(op) && mayHaveZeroTripCount(op);
    for (auto [init, result] :
         llvm::zip(loop.getInitsMutable(), op->getResults())) {
      callback({&init, getTiedIterArg(result), FlowEdge::Control});
      if (initsReachResults)
        callback({&init, result, FlowEdge::Control});
    }
    for (auto [yielded, result] :
         llvm::zip(loop.getYieldedValuesMutable().value_or(
                       MutableArrayRef<OpOperand>()),
                   op->getResults())) {
      callback({&yielded, getTiedIterArg(result), FlowEdge::Control});
      callback({&yielded, result, FlowEdge::Control});
    }
  } else if (op->getNumRegions()) {
    auto branch = dyn_cast<RegionBranchOpInterface>(op);
    if (!branch)
      return;
    // getSuccessorOperandInputMapping has the same edges, in pointer order.
    for (RegionBranchPoint point : branch.getAllRegionBranchPoints()) {
      SmallVector<RegionSuccessor, 2> successors;
      branch.getSuccessorRegions(point, successors);
      for (RegionSuccessor successor : successors)
        reportRange(branch.getSuccessorOperands(point, successor),
                    getInputs(successor), callback);
    }
  } else if (op->getNumSuccessors()) {
    auto branch = dyn_cast<BranchOpInterface>(op);
    if (!branch)
      return;
    for (auto [successor, operands] :
         llvm::zip_equal(op->getSuccessors(), getForwardedOperands(branch)))
      reportRange(operands,
                  successor->getArguments().take_back(operands.size()),
                  callback);
  } else if (auto select = dyn_cast<SelectLikeOpInterface>(op)) {
    // A shaped condition mixes the elements of both operands.
    if (isa<ShapedType>(select.getCondition().getType()))
      return;
    for (OpOperand &operand : op->getOpOperands().drop_front())
      if (operand.get() == select.getTrueValue() ||
          operand.get() == select.getFalseValue())
        callback({&operand, op->getResult(0), FlowEdge::Select});
  } else {
    for (Value result : op->getResults())
      if (OpOperand *source = getViewSource(result))
        callback({source, result, FlowEdge::View});
  }
}

ValueFlow::ValueFlow(Operation *scope, function_ref<bool(Type)> isTracked) {
  SmallVector<FlowEdge, 0> unsorted;
  walkScope(scope, [&](Operation *op) {
    forEachFlowEdge(op, [&](FlowEdge edge) {
      if (!isTracked(edge.to.getType()))
        return;
      unsorted.push_back(edge);
      ++incoming[edge.to].size;
    });
  });
  // A counting sort keeps the order independent of addresses.
  edges.resize(unsorted.size());
  unsigned next = 0;
  for (const FlowEdge &edge : unsorted) {
    Incoming &range = incoming[edge.to];
    if (range.begin == 0)
      range.begin = next += range.size;
  }
  for (const FlowEdge &edge : llvm::reverse(unsorted))
    edges[--incoming[edge.to].begin] = edge;
}

ArrayRef<FlowEdge> ValueFlow::getIncoming(Value value) const {
  Incoming range = incoming.lookup(value);
  return getEdges().slice(range.begin, range.size);
}

bool ValueFlow::isForwarded(Value value) const {
  size_t numEdges = getIncoming(value).size();
  auto argument = dyn_cast<BlockArgument>(value);
  if (numEdges == 0 || !argument || argument.getOwner()->isEntryBlock())
    return numEdges != 0;
  return llvm::hasNItems(argument.getOwner()->getUses(), numEdges);
}
