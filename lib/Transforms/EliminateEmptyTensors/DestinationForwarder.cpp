//===- DestinationForwarder.cpp -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/EliminateEmptyTensors/DestinationForwarder.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Analysis/Tensor/ModuleInPlaceAnalysis.h"
#include "Analysis/Tensor/TensorUseDefGraph.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;
using bufferization::MaterializeInDestinationOp;

/// Bounds each search and each motion.
static constexpr int kMaxOps = 64;

/// The insertion before `op` in a chain of them into one tensor.
static Operation *getPrevious(Operation *op) {
  if (!isa<tensor::InsertSliceOp>(op))
    return nullptr;
  auto previous = op->getOperand(1).getDefiningOp<tensor::InsertSliceOp>();
  return previous && previous->getBlock() == op->getBlock() ? previous
                                                            : nullptr;
}

/// The op of the insertion's block at which it takes effect.
static Operation *getPoint(Operation *insertion) {
  return isa<tensor::ParallelInsertSliceOp>(insertion)
             ? insertion->getParentOp()
             : insertion;
}

void DestinationForwarder::run() {
  // Later chains first, so that each knows where its own result will live. In a
  // chain, earlier insertions first, so that each moves up only the one before.
  DenseSet<Operation *> seen;
  for (Operation *op : llvm::reverse(ops)) {
    if (getInsertion(op)) {
      SmallVector<Operation *> &chain = pending.emplace_back();
      for (; op && seen.insert(op).second; op = getPrevious(op))
        chain.push_back(op);
      std::reverse(chain.begin(), chain.end());
    } else if (!op->use_empty() && canDecompose(state, op) &&
               isProfitableToDecompose(op)) {
      pending.push_back(decompose(state, op));
    } else if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op)) {
      forwardDestinationToInput(linalgOp);
    }
    while (!pending.empty()) {
      SmallVector<Operation *> chain = pending.pop_back_val();
      if (!chain.empty())
        sortInsertions(state, chain);
      for (Operation *insertion : chain)
        forwardDestination(insertion);
    }
  }
}

/// Whether some input of a concat or a pad need not be copied, or the interior
/// of a pad need not be filled.
bool DestinationForwarder::isProfitableToDecompose(Operation *concatOrPad) {
  // A tile is filled faster in one go than strip by strip.
  constexpr int64_t kMaxTileElements = 4096;
  auto whole =
      cast<MemRefType>(getIdentityType(concatOrPad->getResult(0).getType()));
  if (isa<tensor::PadOp>(concatOrPad) && state.mayEdit(concatOrPad) &&
      getNumElements(concatOrPad->getOperand(0)) > kMaxTileElements)
    return true;
  auto strided =
      StridedLayoutAttr::get(whole.getContext(), ShapedType::kDynamic,
                             whole.getStridesAndOffset().first);
  return llvm::any_of(concatOrPad->getOpOperands(), [&](OpOperand &input) {
    if (!isTensor(input.get()))
      return false;
    if (getSplatValue(input.get().getDefiningOp()) &&
        state.mayEdit(concatOrPad))
      return true;
    auto type = cast<RankedTensorType>(input.get().getType());
    ProducerChain chain(
        state, input, concatOrPad->getBlock(),
        MemRefType::get(type.getShape(), type.getElementType(), strided),
        {nullptr, &callees, &forwardedValues});
    recordFailureReason(input.get(), chain.getBlocker());
    return !chain.getStarts().empty() &&
           mayEdit(chain, chain.getStarts().back(), concatOrPad);
  });
}

bool DestinationForwarder::mayEdit(const ProducerChain &chain,
                                   const ProducerChain::ChainSuffix &start,
                                   Operation *insertion) {
  return state.mayEdit(insertion) ||
         llvm::all_of(
             chain.getHeads(start), [&](ProducerChain::ReplaceableInit head) {
               return state.mayEdit(head.result.getDefiningOp()) ||
                      (head.init && state.mayEdit(getEmpty(head.init->get())));
             });
}

/// The type that the buffer of `tensor` is likely to get.
MemRefType DestinationForwarder::getLayout(Value tensor) {
  auto getKnownType = [](Value value, bool hasSource) -> BaseMemRefType {
    if (hasSource)
      return nullptr;
    auto function =
        dyn_cast<func::FuncOp>(bufferization::getOwnerOfValue(value));
    return function && !isExternallyCallable(function)
               ? getDynamicType(value.getType())
               : getIdentityType(value.getType());
  };
  return dyn_cast<MemRefType>(
      predictBufferType(tensor, layouts, getKnownType, [&](Value result) {
        return state.getDestination(result);
      }));
}

void DestinationForwarder::forwardDestination(Operation *op) {
  auto [source, destination] = getInsertion(op);
  auto type = dyn_cast<RankedTensorType>(source->get().getType());
  bool isMemRef = !isTensor(destination->get());
  MemRefType layout = isMemRef
                          ? dyn_cast<MemRefType>(destination->get().getType())
                          : getLayout(destination->get());
  // A copy into a `tensor.empty` is meant to make a new buffer, or has been
  // reused.
  if (!type || !layout || !hasStrides(layout) ||
      (!isa<OffsetSizeAndStrideOpInterface>(op) &&
       getEmpty(destination->get())))
    return;
  if (auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op))
    layout = getSubviewType(slice, layout, type.getShape());
  else
    layout = MemRefType::Builder(layout).setShape(type.getShape());

  ProducerChain chain(state, *source, getPoint(op)->getBlock(), layout,
                      {isMemRef ? op : nullptr, &callees, &forwardedValues});
  recordFailureReason(source->get(), chain.getBlocker());
  ArrayRef<ProducerChain::ChainSuffix> starts = chain.getStarts();
  if (starts.empty() || !mayEdit(chain, starts.back(), op))
    return;

  auto isForwarded = [&, whole = destination->get()](
                         const ProducerChain::ReplaceableInit &head) {
    Value init = head.init ? head.init->get() : head.result;
    while (init != whole && init.getDefiningOp() &&
           isReshape(init.getDefiningOp()))
      init = init.getDefiningOp()->getOperand(0);
    return init == whole;
  };
  if (!isa<OffsetSizeAndStrideOpInterface>(op) &&
      llvm::any_of(chain.getHeads(starts.back()), isForwarded))
    return;

  Plan farthest = plan(op, chain, starts.back());
  if (!farthest.blocker)
    return apply(op, chain, starts.back(), farthest);
  recordFailureReason(source->get(), farthest.blocker);
  // What blocks one suffix mostly blocks the longer ones too.
  const ProducerChain::ChainSuffix *end = llvm::partition_point(
      starts.drop_back(), [&](const ProducerChain::ChainSuffix &start) {
        return !plan(op, chain, start).blocker;
      });
  if (end == starts.begin())
    return;
  if (Plan nearer = plan(op, chain, end[-1]); !nearer.blocker)
    apply(op, chain, end[-1], nearer);
}

/// An elementwise op that has a destination is like an insertion of an input at
/// its last use.
void DestinationForwarder::forwardDestinationToInput(linalg::LinalgOp op) {
  if (op->getNumResults() != 1)
    return;
  OpOperand &init = *op.getDpsInitOperand(0);
  Operation *source = init.get().getDefiningOp();
  // Any other producer may compute something, which should not move up.
  bool isGiven =
      !source || isa<tensor::ExtractSliceOp>(source) || isReshape(source);
  if (!isGiven || getEmpty(init.get()) || !isOverwritten(init))
    return;
  // At most one input can use the destination.
  for (Value input : op.getDpsInputs())
    for (int steps = 0; steps < kMaxOps; ++steps) {
      OpOperand *destination = state.getDestination(input);
      if (!destination)
        break;
      input = destination->get();
      if (input == init.get())
        return;
    }
  for (OpOperand *input : op.getDpsInputOperands())
    if (isReusableInput(*input, init) &&
        forwardDestinationToInput(*input, init))
      return;
}

/// Returns whether the input is in the destination now. The op keeps `init`,
/// so that a wrong guess costs no copy.
bool DestinationForwarder::forwardDestinationToInput(OpOperand &input,
                                                     OpOperand &init) {
  Operation *op = init.getOwner();
  MemRefType layout = getLayout(init.get());
  if (!layout || !hasStrides(layout))
    return false;
  ProducerChain chain(state, input, op->getBlock(), layout,
                      {op, nullptr, &forwardedValues});
  if (chain.getStarts().empty())
    return false;
  // Only through ops that keep their buffer does bufferization see that the op
  // reads where it writes.
  const ProducerChain::ChainSuffix &start = chain.getStarts().back();
  if (!start.head || !start.head->init || !getEmpty(start.head->init->get()) ||
      !mayEdit(chain, start, op) ||
      !llvm::all_of(chain.getValues(start),
                    [&](Value value) { return state.getDestination(value); }))
    return false;

  Plan plan{dependences.findInterveningGuard(start.insertionPoint, op), &init,
            std::nullopt};
  SmallVector<Value> values;
  for (OpOperand *whole = &init; whole && !plan.blocker;) {
    plan.blocker = findReader(*whole, getSubset(*whole), op, start, values);
    Operation *view = whole->get().getDefiningOp();
    whole = view && (isa<tensor::ExtractSliceOp>(view) || isReshape(view))
                ? &view->getOpOperand(0)
                : nullptr;
  }
  if (!values.empty())
    return false;
  values.push_back(init.get());
  if (!plan.blocker) {
    resolveSizes(values, start.insertionPoint);
    plan.blocker = planMotion(values, start.insertionPoint, plan);
  }
  recordFailureReason(input.get(), plan.blocker);
  if (plan.blocker || llvm::any_of(plan.motion->getOps(), [](Operation *moved) {
        return moved->getNumRegions();
      }))
    return false;
  plan.motion->apply(state.rewriter);
  redirect(chain, start, init.get());
  return true;
}

const BufferSubset *DestinationForwarder::getSubset(OpOperand &operand) {
  const BufferSubset *&whole = fullBuffers[operand.get().getType()];
  if (!whole)
    whole = subsets.getFullBuffer(0, operand.get().getType());
  std::optional<SliceRanges> box = getAccessedSlice(operand);
  return box ? subsets.getSlice(whole, *box) : whole;
}

DestinationForwarder::Plan
DestinationForwarder::plan(Operation *insertion, const ProducerChain &chain,
                           const ProducerChain::ChainSuffix &start) {
  OpOperand *destination = getInsertion(insertion).destination;
  Plan plan{{}, destination, std::nullopt};
  if (!isTensor(destination->get()))
    plan.blocker =
        cast<MaterializeInDestinationOp>(insertion).getRestrict()
            ? dependences.findInterveningAccess(start.insertionPoint, insertion)
            : FailureReason{insertion,
                            "does not promise that no tensor views its buffer",
                            "mark it restrict"};
  else if (insertion->getNumOperands() > 2 ||
           !cast<ShapedType>(destination->get().getType()).hasStaticShape())
    plan.blocker = dependences.findInterveningGuard(start.insertionPoint,
                                                    getPoint(insertion));
  if (!plan.blocker)
    plan.blocker = chain.checkUnforwardedYields(start);
  if (plan.blocker)
    return plan;

  SmallVector<Value> sizes(insertion->getOperands().drop_front(2));
  for (const ProducerChain::ReplaceableInit &head : chain.getHeads(start))
    chain.collectSizes(head, sizes);

  // If the insertion before cannot come first, the slice may not need it.
  FailureReason first;
  for (int steps = 0; steps < kMaxOps; ++steps) {
    plan.destination = destination;
    SmallVector<Value> values = sizes;
    plan.blocker = {};
    if (isTensor(destination->get()))
      plan.blocker =
          findReader(*destination, getSubset(insertion->getOpOperand(1)),
                     getPoint(insertion), start, values);
    if (plan.blocker)
      break;
    // A `tensor.empty` is recreated, so that its other users need not follow it
    // up.
    if (auto empty = destination->get().getDefiningOp<tensor::EmptyOp>();
        empty && !singleUseEmptyOps.contains(empty))
      llvm::append_range(values, empty.getDynamicSizes());
    else
      values.push_back(destination->get());
    resolveSizes(values, start.insertionPoint);
    plan.blocker = planMotion(values, start.insertionPoint, plan);
    first = first ? first : plan.blocker;
    Operation *previous = getPrevious(destination->getOwner());
    if (!plan.blocker || !previous ||
        subsets.mayOverlap(getSubset(previous->getOpOperand(1)),
                           getSubset(insertion->getOpOperand(1))))
      break;
    destination = &previous->getOpOperand(1);
  }
  if (plan.blocker && first)
    plan.blocker = first;
  return plan;
}

/// Finds an op that needs the old contents of the slice after `start`. Reads
/// after the insertion would cost a copy anyway; they go to `lateReads`, to
/// move.
FailureReason
DestinationForwarder::findReader(OpOperand &destination,
                                 const BufferSubset *written, Operation *point,
                                 const ProducerChain::ChainSuffix &start,
                                 SmallVectorImpl<Value> &lateReads) {
  Value tensor = destination.get();
  Operation *definition = bufferization::getOwnerOfValue(tensor);
  if (isa<tensor::EmptyOp>(definition))
    return {};
  if (definition->hasTrait<OpTrait::ConstantLike>() ||
      getWritableAttr(tensor) == false)
    return {definition, "gives a destination that is read-only",
            "insert into a writable tensor"};
  if (!executesAtMostOnce(point, tensor) &&
      tensor.getParentRegion() != point->getParentRegion())
    return {point->getParentOp(),
            "needs the same destination on each iteration",
            "carry the destination in the loop"};

  struct View {
    Value value;
    /// Whether it has the slice's elements in their order, or none of them.
    bool isAligned;
  };
  SmallVector<View> worklist{
      {tensor, BufferSubsetTable::areSameOrDisjoint(
                   fullBuffers[tensor.getType()], written)}};
  int remainingSteps = kMaxOps;
  while (!worklist.empty()) {
    auto [value, isAligned] = worklist.pop_back_val();
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      if (&use == &destination || isa<tensor::DimOp>(user) ||
          (isa<tensor::ParallelInsertSliceOp>(user) &&
           overwritesAccessedSlice(use)))
        continue;
      // Bufferization has the last word.
      if (--remainingSteps < 0)
        return {};
      bool isInsertion = getInsertion(user).destination == &use;
      // A tile that is written in place goes back in afterwards.
      if (isInsertion && value == tensor &&
          isa<tensor::ExtractSliceOp>(destination.getOwner()) &&
          getSubset(use) == written && state.mayExecuteAfter(user, point))
        continue;
      const BufferSubset *read =
          value == tensor && !isInsertion ? getSubset(use) : nullptr;
      if (read && !overwritesAccessedSlice(use) &&
          !subsets.mayOverlap(read, written))
        continue;
      if (isa<tensor::ExtractSliceOp>(user) || isReshape(user)) {
        worklist.push_back({user->getResult(0),
                            isReshape(user)
                                ? isAligned
                                : read && BufferSubsetTable::areSameOrDisjoint(
                                              read, written)});
        continue;
      }
      if (!state.mayExecuteAfter(user, start.insertionPoint))
        continue;
      OpOperand *init = start.head ? start.head->init : nullptr;
      if (init && user == init->getOwner() && isAligned &&

          value.getType() == init->get().getType() &&
          isElementwiseAccess(use, *init))
        continue;
      auto dps = dyn_cast<DestinationStyleOpInterface>(user);
      if (user->getBlock() != point->getBlock() ||
          !state.order.isBeforeInBlock(point, user) || !user->getNumResults() ||
          (dps && dps.isDpsInit(&use)))
        return {user, "still needs the old contents of the destination",
                "read them before the tensor is computed"};
      llvm::append_range(lateReads, user->getResults());
    }
  }
  return {};
}

/// Replaces each `tensor.dim` that `values` are computed from, and that comes
/// too late, by the size that its tensor was given.
void DestinationForwarder::resolveSizes(SmallVectorImpl<Value> &values,
                                        Operation *insertionPoint) {
  SmallVector<Value> worklist(values.begin(), values.end());
  for (int steps = 0; !worklist.empty() && steps < kMaxOps; ++steps) {
    Value value = worklist.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (!op || op->getNumRegions() ||
        state.order.dominates(value, insertionPoint))
      continue;
    auto dim = dyn_cast<tensor::DimOp>(op);
    std::optional<int64_t> dimension =
        dim ? dim.getConstantIndex() : std::nullopt;
    OpFoldResult size =
        dimension ? state.findSize(dim.getSource(), *dimension) : nullptr;
    if (!size) {
      llvm::append_range(worklist, op->getOperands());
      continue;
    }
    state.rewriter.setInsertionPoint(op);
    Value resolved =
        getValueOrCreateConstantIndexOp(state.rewriter, op->getLoc(), size);
    state.rewriter.replaceValue(value, resolved);
    state.maybeDead.push_back(op);
    llvm::replace(values, value, resolved);
    worklist.push_back(resolved);
  }
}

FailureReason DestinationForwarder::planMotion(ValueRange values,
                                               Operation *insertionPoint,
                                               Plan &plan) {
  const DefinitionMotion &motion = plan.motion.emplace(
      values, insertionPoint, state.order, state.guards, kMaxOps);
  if (Operation *op = motion.getBlocker())
    return {op,
            op == insertionPoint
                ? "precedes the definition of the destination or its offsets"
                : motion.getCause(),
            "compute the destination and its offsets before the tensor"};
  // An op that moves up must not overwrite what is read in between.
  for (Operation *op : motion.getOps()) {
    auto dps = dyn_cast<DestinationStyleOpInterface>(op);
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    for (Value init : dps    ? ValueRange(dps.getDpsInits())
                      : loop ? ValueRange(loop.getInits())
                             : ValueRange()) {
      if (!isTensor(init) || getEmpty(init))
        continue;
      for (auto [index, user] : llvm::enumerate(init.getUsers()))
        if (index == kMaxOps || (!isa<tensor::DimOp>(user) &&
                                 !llvm::is_contained(motion.getOps(), user) &&
                                 !op->isAncestor(user) &&
                                 state.mayExecuteAfter(user, insertionPoint)))
          return {
              user,
              "reads a tensor that the producer of the destination overwrites"};
    }
  }
  return {};
}

Value DestinationForwarder::buildDestination(Operation *insertion,
                                             OpOperand &destination) {
  Rewriter &rewriter = state.rewriter;
  Location loc = insertion->getLoc();
  Value tensor = destination.get();
  if (auto empty = tensor.getDefiningOp<tensor::EmptyOp>();
      empty && !singleUseEmptyOps.contains(tensor)) {
    if (!tensor.hasOneUse() ||
        empty->getBlock() != rewriter.getInsertionBlock()) {
      tensor = rewriter.clone(*empty)->getResult(0);
      state.replaceUse(destination, tensor);
    } else if (!state.order.dominates(tensor, &*rewriter.getInsertionPoint())) {
      rewriter.moveOpBefore(empty, &*rewriter.getInsertionPoint());
      state.order.invalidate(empty);
    }
    singleUseEmptyOps.insert(tensor);
  }

  auto type = cast<RankedTensorType>(insertion->getOperand(0).getType());
  if (auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(insertion))
    return tensor::ExtractSliceOp::create(
        rewriter, loc, type, tensor, slice.getMixedOffsets(),
        slice.getMixedSizes(), slice.getMixedStrides());
  if (!isTensor(tensor)) {
    // Only one op may promise that no other tensor views the buffer.
    rewriter.modifyOpInPlace(insertion, [&] {
      cast<MaterializeInDestinationOp>(insertion).setRestrict(false);
    });
    state.wasRestrict.insert(insertion);
    tensor = bufferization::ToTensorOp::create(
        rewriter, loc, memref::getTensorTypeFromMemRefType(tensor.getType()),
        tensor, /*restrict=*/true, /*writable=*/true);
  }
  return rewriter.createOrFold<tensor::CastOp>(loc, type, tensor);
}

void DestinationForwarder::apply(Operation *insertion, ProducerChain &chain,
                                 const ProducerChain::ChainSuffix &start,
                                 Plan &plan) {
  plan.motion->apply(state.rewriter);

  state.rewriter.setInsertionPoint(start.insertionPoint);
  redirect(chain, start, buildDestination(insertion, *plan.destination));
}

/// Makes the heads of `chain` start from `destination`. Views of that go to the
/// insertion point.
void DestinationForwarder::redirect(ProducerChain &chain,
                                    const ProducerChain::ChainSuffix &start,
                                    Value destination) {
  chain.copyYieldsToDestination(start, destination);
  SmallVector<ProducerChain::ReplaceableInit> heads = chain.getHeads(start);
  auto views = llvm::map_to_vector(
      heads, [&](const ProducerChain::ReplaceableInit &head) {
        return chain.buildView(head, destination);
      });
  for (Value value : chain.getValues(start)) {
    forwardedValues.insert(value);
    layouts.erase(value);
  }

  for (auto [head, view] : llvm::zip(heads, views)) {
    Operation *op = head.result.getDefiningOp();
    OpOperand *init = head.init;
    if (isa<func::CallOp>(op)) {
      init = callees.addDestination(cast<OpResult>(head.result));
    } else if (!init) {
      init =
          &pending.emplace_back(decompose(state, op)).front()->getOpOperand(1);
      forwardedValues.insert(pending.back().back()->getResult(0));
    }
    state.report.addPassedRemark(op,
                                 "computes its result where it is inserted");
    state.replaceUse(*init, view);
  }
}

/// Makes `blocker` the remark of the `tensor.empty` that `source` starts from.
void DestinationForwarder::recordFailureReason(Value source,
                                               FailureReason blocker) {
  if (!blocker || !state.report.areRemarksRequested())
    return;
  SmallVector<Value> worklist{source};
  for (int steps = 0; !worklist.empty() && steps < 16 * kMaxOps; ++steps) {
    Value value = worklist.pop_back_val();
    Operation *op = value.getDefiningOp();
    if (tensor::EmptyOp empty = getEmpty(value)) {
      state.blockers[empty] = blocker;
    } else if (OpOperand *init = state.getDestination(value)) {
      worklist.push_back(init->get());
    } else if (op && !op->getNumRegions() &&
               !isa<CallOpInterface, tensor::ExtractSliceOp>(op)) {
      llvm::copy_if(op->getOperands(), std::back_inserter(worklist),
                    [](Value operand) { return operand && isTensor(operand); });
    } else if (isa_and_nonnull<RegionBranchOpInterface>(op) &&
               !isa<LoopLikeOpInterface>(op)) {
      for (Region &region : op->getRegions())
        if (region.hasOneBlock())
          worklist.push_back(region.front().getTerminator()->getOperand(
              cast<OpResult>(value).getResultNumber()));
    }
  }
}
