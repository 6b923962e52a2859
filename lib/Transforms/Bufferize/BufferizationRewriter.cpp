//===- BufferizationRewriter.cpp - Carries out an in-place plan -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Bufferize/BufferizationRewriter.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/Interfaces/MaskingOpInterface.h"

using namespace mlir;
using namespace mlir::hone;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

/// Whether `op` copies into a buffer of its own because the schedule says so.
static bool isPromotion(Operation *op) {
  auto isCopy = [](Operation *op) {
    return op->getNumResults() == 1 &&
           (isa<bufferization::MaterializeInDestinationOp>(op) ||
            isPlainCopy(op));
  };
  if (auto pad = dyn_cast<tensor::PadOp>(op))
    return pad.getNofold();
  if (auto allocation = dyn_cast<bufferization::AllocTensorOp>(op)) {
    // The copy for a loop's init is one that `eliminate_empty_tensors` adds.
    if (allocation.getCopy())
      return llvm::none_of(op->getUsers(), llvm::IsaPred<LoopLikeOpInterface>);
    return llvm::any_of(op->getUsers(), isCopy);
  }
  return isCopy(op) && op->getOperand(1).getDefiningOp<tensor::EmptyOp>() &&
         op->getOperand(0).getDefiningOp<tensor::ExtractSliceOp>();
}

BufferizationRewriter::BufferizationRewriter(BufferizationScope &scope,
                                             ModuleInPlaceAnalysis &program,
                                             const LayoutInference &layouts,
                                             BufferizationBuilder &builder)
    : scope(scope), graph(*scope.graph), order(graph.order), plan(scope.plan),
      program(program), layouts(layouts), builder(builder),
      rewriter(builder.rewriter), buffers(graph.nodes.size()),
      useBuffers(graph.uses.size()), promotions(order.size()) {
  for (ProgramIndex point : llvm::seq<ProgramIndex>(1, order.size()))
    promotions[point] = graph.kinds[point] == TensorOpKind::Bufferizable &&
                        isPromotion(order[point].op);
}

/// Where ops that serve `op` go: some regions hold only one kind of op.
static Operation *getInsertionPoint(Operation *op) {
  if (isa_and_nonnull<vector::MaskingOpInterface, InParallelOpInterface>(
          op->getParentOp()))
    return op->getParentOp();
  return op;
}

LogicalResult BufferizationRewriter::run() {
  SmallVector<SmallVector<OpOperand *>> outsideUses;
  for (Value result : scope.root->getResults())
    if (isTensor(result))
      outsideUses.push_back(
          llvm::to_vector(llvm::make_pointer_range(result.getUses())));
  Block *block = scope.root->getBlock();
  Block::iterator after =
      block ? std::next(scope.root->getIterator()) : Block::iterator();
  builder.setCause(scope.root);
  materializeInputs();

  for (ProgramIndex point : llvm::seq<ProgramIndex>(1, order.size())) {
    const ProgramOrder::Step &step = order[point];
    if (step.kind == ProgramOrder::Step::BlockBegin) {
      defineArguments(point);
      continue;
    }
    TensorOpKind kind = graph.kinds[step.begin];
    if (kind == TensorOpKind::None ||
        (step.begin == 1 && kind == TensorOpKind::FunctionBoundary))
      continue;
    Operation *before = getInsertionPoint(step.op);
    rewriter.setInsertionPoint(before);
    if (step.kind == ProgramOrder::Step::Op) {
      prepareUses(point);
      if (kind == TensorOpKind::ControlFlow)
        convertBackEdges(point);
      else if (kind == TensorOpKind::Unknown)
        materializeTensorOperands(point, before);
    }
    if (step.end != point)
      continue;

    builder.setCause(step.op);
    if (kind == TensorOpKind::Bufferizable) {
      if (failed(convertViaInterface(step.begin)))
        return failure();
    } else if (kind == TensorOpKind::Call) {
      convertCall(point);
    } else if (kind == TensorOpKind::FunctionBoundary) {
      convertReturn(point);
    } else {
      for (Value result : step.op->getResults()) {
        if (!isTensor(result))
          continue;
        rewriter.setInsertionPointAfter(step.op);
        if (kind == TensorOpKind::ControlFlow)
          convertPhi(graph.getNode(result));
        else
          materializeToBuffer(graph.getNode(result), result,
                              /*isConsumed=*/false);
      }
    }
  }

  for (Operation *toBuffer : pendingToBufferOps)
    if (auto toTensorOp = toBuffer->getOperand(0).getDefiningOp<ToTensorOp>()) {
      rewriter.setInsertionPoint(toBuffer);
      auto type = cast<BaseMemRefType>(toBuffer->getResult(0).getType());
      rewriter.replaceOp(
          toBuffer,
          builder.castOrCopy(toBuffer->getLoc(), toTensorOp.getBuffer(), type));
    }
  if (!outsideUses.empty()) {
    rewriter.setInsertionPoint(block, after);
    materializeResults(outsideUses);
  }
  for (Operation *op : llvm::reverse(replaced)) {
    op->dropAllUses();
    rewriter.eraseOp(op);
  }
  return success();
}

/// Gives buffers to the tensors that come from outside.
void BufferizationRewriter::materializeInputs() {
  auto function = dyn_cast<FunctionOpInterface>(scope.root);
  if (function)
    rewriter.setInsertionPointToStart(&function.front());
  else
    rewriter.setInsertionPoint(scope.root);

  // Whoever bufferizes the rest cannot see a result alias an operand, but
  // knows to leave alone a buffer that was taken for writing.
  llvm::BitVector isConsumed(graph.arguments.size());
  for (auto [position, argument] : llvm::enumerate(plan.summary.arguments))
    isConsumed[position] = argument.isWritten;
  for (const TensorFunctionSummary::Result &result : plan.summary.results)
    for (unsigned position : result.arguments)
      isConsumed.set(position);
  if (llvm::any_of(plan.summary.results,
                   std::mem_fn(&TensorFunctionSummary::Result::isSaturated)))
    isConsumed.set();

  // With writes first, it also sees a conflict if two operands share a buffer.
  for (bool consumed : {true, false})
    for (auto [position, node] : llvm::enumerate(graph.arguments)) {
      if (node == TensorUseDefGraph::kNoNode ||
          isConsumed[position] != consumed)
        continue;
      // An earlier scope may have replaced what this one captures.
      Value value =
          function ? graph.nodes[node].value
                   : graph.uses[graph.nodes[node].uses.front()].operand->get();
      BaseMemRefType type = layouts.getNodeType(scope, node);
      auto empty = value.getDefiningOp<tensor::EmptyOp>();
      auto toTensorOp = value.getDefiningOp<ToTensorOp>();
      if (scope.convertsSignature) {
        value.setType(type);
        setBuffer(node, value);
      } else if (empty) {
        setBuffer(node, builder.allocate(empty.getLoc(), cast<MemRefType>(type),
                                         empty.getDynamicSizes()));
        builder.eraseIfUnused(empty);
      } else if (toTensorOp && toTensorOp.getWritable() &&
                 toTensorOp.getRestrict() && value.hasOneUse() &&
                 builder.isTracked(toTensorOp)) {
        setBuffer(node, toTensorOp.getBuffer());
      } else if (toTensorOp && !toTensorOp.getWritable() &&
                 plan.summary.arguments[position].isWritten) {
        // `to_buffer(to_tensor)` folds, which would hide the write.
        builder.setCause(
            {Conflict::ReadOnly, scope.root, toTensorOp.getOperation()});
        setBuffer(node,
                  cloneBuffer(node, toTensorOp.getBuffer(),
                              /*withContents=*/true, scope.root->getLoc()));
        builder.setCause(scope.root);
      } else {
        materializeToBuffer(node, value, consumed);
      }
    }
}

void BufferizationRewriter::materializeToBuffer(NodeId node, Value tensor,
                                                bool isConsumed) {
  auto toBuffer = ToBufferOp::create(
      rewriter, tensor.getLoc(), layouts.getMaterializationType(tensor), tensor,
      /*read_only=*/!isConsumed);
  setBuffer(node, toBuffer);
}

/// Gives the users of the root's results their tensors.
void BufferizationRewriter::materializeResults(
    ArrayRef<SmallVector<OpOperand *>> outsideUses) {
  llvm::BitVector isShared(plan.summary.results.size());
  for (auto [position, result] : llvm::enumerate(plan.summary.results))
    for (unsigned other : result.results)
      isShared.set(position).set(other);
  const SmallVector<OpOperand *> *uses = outsideUses.begin();
  for (auto [position, returned] : llvm::enumerate(plan.returned)) {
    if (returned.empty())
      continue;
    NodeId node = graph.uses[returned.front()].node;
    Value tensor = builder.toTensor(
        buffers[node].getLoc(), graph.nodes[node].type, buffers[node],
        plan.summary.results[position].isWritable && !isShared[position]);
    for (OpOperand *use : *uses++)
      rewriter.modifyOpInPlace(use->getOwner(), [&] { use->set(tensor); });
  }
}

Value BufferizationRewriter::cloneBuffer(NodeId node, Value buffer,
                                         bool withContents, Location loc) {
  Value fresh = builder.allocateLike(loc, buffer);
  if (!withContents)
    return fresh;
  if (OpFoldResult element = elements.lookup(node))
    createFill(rewriter, loc, element, fresh);
  else
    builder.copy(loc, buffer, fresh);
  return fresh;
}

/// The insertion point must be where `buffer` has the contents of `node`.
void BufferizationRewriter::setBuffer(NodeId node, Value buffer) {
  assert((buffer || graph.nodes[node].uses.empty()) && "expected a buffer");
  buffers[node] = buffer;
  for (const CopyAtDefinition &copy : plan.definitionCopies.lookup(node)) {
    builder.setCause(copy.conflict);
    Value fresh = cloneBuffer(node, buffer, /*withContents=*/true,
                              copy.conflict.write.location);
    if (copy.uses.empty())
      buffers[node] = fresh;
    for (UseId use : copy.uses)
      useBuffers[use] = fresh;
  }

  // One copy here serves all readers that need a layout, also those in loops.
  if (!isa<TensorType>(graph.nodes[node].type))
    return;
  Value contiguous;
  for (UseId index : graph.nodes[node].uses) {
    const TensorUseDefGraph::Use &use = graph.uses[index];
    if (use.writes || useBuffers[index] || !use.operand ||
        !needsContiguousBuffer(*use.operand))
      continue;
    builder.setCause(use.operand->getOwner());
    if (!contiguous)
      contiguous =
          makeContiguous(use.operand->getOwner()->getLoc(), buffers[node]);
    useBuffers[index] = contiguous;
  }
}

Value BufferizationRewriter::makeContiguous(Location loc, Value buffer) {
  auto type = cast<BaseMemRefType>(buffer.getType());
  // An unranked type does not show the layout.
  auto erasure = buffer.getDefiningOp<memref::CastOp>();
  auto ranked =
      erasure ? dyn_cast<MemRefType>(erasure.getSource().getType()) : nullptr;
  if (type.hasRank() ? isContiguous(type)
                     : ranked && ranked.getLayout().isIdentity())
    return buffer;
  return builder.copyForLayout(loc, buffer,
                               getIdentityType(type, type.getMemorySpace()));
}

void BufferizationRewriter::prepareUses(ProgramIndex point) {
  Operation *op = order[point].op;
  for (UseId index : graph.getUsesAt(point)) {
    const TensorUseDefGraph::Use &use = graph.uses[index];
    if (!isa<TensorType>(graph.nodes[use.node].type))
      continue;
    Value &buffer = useBuffers[index];
    if (!buffers[use.node])
      materializeToBuffer(use.node, use.operand->get(), /*isConsumed=*/false);
    if (!buffer)
      buffer = buffers[use.node];
    if (plan.actions[index] == UseAction::OutOfPlace) {
      builder.setCause(plan.conflicts.at(index));
      buffer = cloneBuffer(use.node, buffer, use.isContentLive, op->getLoc());
    } else if (use.writes && needsContiguousBuffer(*use.operand)) {
      builder.setCause(op);
      buffer = makeContiguous(op->getLoc(), buffer);
    }
  }
  builder.setCause(op);
}

void BufferizationRewriter::defineArguments(ProgramIndex point) {
  Block *block = order.getBlock(point);
  TensorOpKind kind = graph.kinds[order[point].begin];
  for (BlockArgument argument : block->getArguments()) {
    if (!isTensor(argument) || buffers[graph.getNode(argument)])
      continue;
    NodeId node = graph.getNode(argument);
    rewriter.setInsertionPointToStart(block);
    builder.setCause(block->getParentOp());
    auto isControlFlow = [&](EdgeId edge) {
      return graph.kinds[graph.uses[graph.edges[edge].from].point] ==
             TensorOpKind::ControlFlow;
    };
    const auto &incoming = graph.nodes[node].incoming;
    if (!incoming.empty() && llvm::all_of(incoming, isControlFlow)) {
      convertPhi(node);
      continue;
    }
    materializeToBuffer(node, argument,
                        /*isConsumed=*/kind == TensorOpKind::Bufferizable);
    if (kind == TensorOpKind::Bufferizable)
      pendingToBufferOps.push_back(buffers[node].getDefiningOp());
  }
}

/// Makes the tensor operands of the op at `point` views of their buffers.
void BufferizationRewriter::materializeTensorOperands(ProgramIndex point,
                                                      Operation *before) {
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(before);
  bool usesInterface = graph.kinds[point] == TensorOpKind::Bufferizable;
  for (UseId index : graph.getUsesAt(point)) {
    const TensorUseDefGraph::Use &use = graph.uses[index];
    Type type = graph.nodes[use.node].type;
    // A tensor that stays and was only read is as good as its buffer.
    auto toBuffer = useBuffers[index]
                        ? useBuffers[index].getDefiningOp<ToBufferOp>()
                        : nullptr;
    if (isa<TensorType>(type))
      use.operand->set(
          !usesInterface && toBuffer && toBuffer.getReadOnly()
              ? toBuffer.getTensor()
              : builder.toTensor(before->getLoc(), type, useBuffers[index]));
  }
}

/// Whether copying the use `source` into `destination` would change nothing.
bool BufferizationRewriter::isCopyRedundant(UseId source, Value destination) {
  UseAction action = plan.actions[source];
  return action == UseAction::ElideCopy ||
         graph.nodes[graph.uses[source].node].isUndefined ||
         (action == UseAction::ElideCopyIfSameBuffer &&
          builder.getBase(useBuffers[source]) == builder.getBase(destination));
}

/// Copies the use `source` to `destination`, or to the view of it that
/// `getView` makes.
void BufferizationRewriter::createCopyIfNeeded(UseId source, Value destination,
                                               function_ref<Value()> getView) {
  if (isCopyRedundant(source, destination))
    return;
  const TensorUseDefGraph::Use &use = graph.uses[source];
  Location loc = use.operand->getOwner()->getLoc();
  if (getView)
    destination = getView();
  if (OpFoldResult element = elements.lookup(use.node))
    createFill(rewriter, loc, element, destination);
  else
    builder.copy(loc, useBuffers[source], destination);
}
