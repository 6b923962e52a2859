//===- ProducerChain.cpp - The ops that lead to an insertion --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/EliminateEmptyTensors/ProducerChain.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/Interfaces/MaskingOpInterface.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

/// Bounds each search through the uses of a value.
static constexpr int kMaxUses = 64;

tensor::EmptyOp empty_elimination::getEmpty(Value tensor) {
  if (auto empty = tensor.getDefiningOp<tensor::EmptyOp>())
    return empty;
  auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>();
  auto empty =
      slice ? slice.getSource().getDefiningOp<tensor::EmptyOp>() : nullptr;
  if (!empty)
    return nullptr;
  int remainingSteps = kMaxUses;
  bool hasInsertion = false, hasWriter = false;
  for (Operation *user : empty->getUsers()) {
    if (--remainingSteps < 0)
      return nullptr;
    if (isa<tensor::ExtractSliceOp, tensor::DimOp>(user))
      continue;
    // Whichever writer gets the buffer, the slice may be in its way.
    if (std::exchange(hasWriter, true))
      return empty;
    hasInsertion = bool(getInsertion(user));
  }
  return hasInsertion ? nullptr : empty;
}

ProducerChain::ProducerChain(EliminationState &state, OpOperand &source,
                             Block *block, MemRefType layout,
                             const Options &options)
    : state(state), options(options) {
  std::optional<Cursor> outside = follow(
      {source.get(), &source, layout, kNoViews}, block, /*isBranch=*/false);
  if (outside && outside->value.getDefiningOp())
    stop({block->getParentOp(),
          "holds the insertion but not the producer, so a slice would leave "
          "its guard",
          "compute the tensor where it is inserted"});
}

void ProducerChain::addStart(Operation *insertionPoint,
                             std::optional<ReplaceableInit> head) {
  starts.push_back({insertionPoint, head, unsigned(branchHeads.size()),
                    unsigned(values.size())});
}

SmallVector<ProducerChain::ReplaceableInit>
ProducerChain::getHeads(const ChainSuffix &start) const {
  SmallVector<ReplaceableInit> heads(
      ArrayRef<ReplaceableInit>(branchHeads).take_front(start.numBranchHeads));
  if (start.head)
    heads.push_back(*start.head);
  return heads;
}

std::optional<ProducerChain::Cursor>
ProducerChain::follow(Cursor cursor, Block *block, bool isBranch) {
  std::optional<ReplaceableInit> farthest;
  auto addHead = [&](Operation *op, OpOperand *init) {
    farthest = {init, cursor.value, cursor.views};
    if (!isBranch)
      addStart(op, farthest);
  };
  while (true) {
    Operation *op = cursor.value.getDefiningOp();
    if (!op || op->getBlock() != block)
      return cursor;
    if (options.forwardedValues &&
        options.forwardedValues->contains(cursor.value))
      break;
    if (FailureReason other = checkOtherUses(cursor)) {
      stop(other);
      break;
    }
    values.push_back(cursor.value);

    auto result = cast<OpResult>(cursor.value);
    OpOperand *init = state.getDestination(result);
    if (!init && options.callees)
      init = options.callees->getDestination(result);
    if (auto mask = dyn_cast<vector::MaskingOpInterface>(op);
        mask && mask.getMaskableOp())
      if (Operation *masked = mask.getMaskableOp();
          masked->getNumResults() == op->getNumResults())
        init =
            state.getDestination(masked->getResult(result.getResultNumber()));
    if (init) {
      if (getEmpty(init->get())) {
        addHead(op, init);
        break;
      }
      // If the ops before it cannot be placed, it can still leave their buffer.
      auto owner = state.ownedBuffers.find(init->get());
      if (owner != state.ownedBuffers.end() && !owner->second &&
          isOverwritten(*init) &&
          !init->get().getDefiningOp<bufferization::AllocTensorOp>())
        addHead(op, init);
      links.push_back({cursor.value, init, cursor.views});
      cursor.value = init->get();
      cursor.own = isa<linalg::LinalgOp>(op) ? decltype(cursor.own)(op) : init;
    } else if (isMultiwayConditional(op)) {
      size_t numHeads = branchHeads.size();
      std::optional<Cursor> outside = followBranches(cursor, op);
      if (branchHeads.size() > numHeads) {
        farthest.reset();
        if (!isBranch)
          addStart(op, std::nullopt);
      }
      if (!outside)
        break;
      cursor = *outside;
    } else if (canDecompose(state, op) ||
               (options.callees && options.addsDestinations &&
                options.callees->canAddDestination(result))) {
      addHead(op, nullptr);
      break;
    } else if (!followReshape(cursor, op, isBranch)) {
      break;
    }
  }
  if (isBranch && farthest)
    branchHeads.push_back(*farthest);
  return std::nullopt;
}

/// Follows each branch, and returns the one tensor from outside that they
/// yield.
std::optional<ProducerChain::Cursor>
ProducerChain::followBranches(const Cursor &cursor, Operation *op) {
  std::optional<Cursor> outside;
  bool isOnAllPaths = true, agree = true;
  for (Region &region : op->getRegions()) {
    OpOperand &yielded = region.front().getTerminator()->getOpOperand(
        cast<OpResult>(cursor.value).getResultNumber());
    links.push_back({cursor.value, &yielded, cursor.views});
    std::optional<Cursor> end =
        follow({yielded.get(), &yielded, cursor.layout, cursor.views},
               &region.front(), /*isBranch=*/true);
    if (end && getEmpty(end->value))
      end.reset();
    isOnAllPaths &= end.has_value();
    if (!end)
      continue;
    agree &= end->views == cursor.views &&
             (!outside || outside->value == end->value);
    outside = end;
  }
  // On another path, the tensor may have any size.
  if (!outside || !agree ||
      (!isOnAllPaths &&
       !cast<ShapedType>(outside->value.getType()).hasStaticShape())) {
    if (outside)
      stop({op, "chooses between tensors that were computed before it",
            "compute each tensor in its branch"});
    return std::nullopt;
  }
  outside->own = op;
  return outside;
}

SmallVector<ProducerChain::Link>
ProducerChain::getUnforwardedYields(const ChainSuffix &start) const {
  if (llvm::none_of(links, [](const Link &link) {
        return link.source->getOwner()->hasTrait<OpTrait::IsTerminator>();
      }))
    return {};
  DenseSet<Value> inDestination;
  for (const ReplaceableInit &head : getHeads(start))
    inDestination.insert(head.result);
  for (const Link &link : llvm::reverse(links))
    if (inDestination.contains(link.source->get()))
      inDestination.insert(link.result);
  return llvm::filter_to_vector(links, [&](const Link &link) {
    return link.source->getOwner()->hasTrait<OpTrait::IsTerminator>() &&
           inDestination.contains(link.result) &&
           !inDestination.contains(link.source->get());
  });
}

FailureReason
ProducerChain::checkUnforwardedYields(const ChainSuffix &start) const {
  SmallVector<Link> yields = getUnforwardedYields(start);
  llvm::erase_if(yields, [](const Link &yield) {
    Value tensor = yield.source->get();
    return getEmpty(tensor) || getSplatValue(tensor.getDefiningOp());
  });
  if (yields.size() < 2)
    return {};
  return {yields.front().result.getDefiningOp(),
          "has several branches that would each copy their tensor",
          "compute each tensor in its branch"};
}

void ProducerChain::copyYieldsToDestination(const ChainSuffix &start,
                                            Value destination) {
  Rewriter &rewriter = state.rewriter;
  for (const Link &yield : getUnforwardedYields(start)) {
    Value tensor = yield.source->get();
    Value view = buildView({yield.source, tensor, yield.views}, destination);
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPoint(yield.source->getOwner());
    Location loc = yield.source->getOwner()->getLoc();
    if (OpFoldResult element = getSplatValue(tensor.getDefiningOp()))
      view = createFill(rewriter, loc, element, view)->getResult(0);
    else if (!getEmpty(tensor))
      view = linalg::CopyOp::create(rewriter, loc, tensor, view).getResult(0);
    state.replaceUse(*yield.source, view);
  }
}

/// How the dimensions of the source and the result of a reshape are grouped.
static std::optional<SmallVector<ReassociationIndices>>
getGroups(Operation *op) {
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
    return expand.getReassociationIndices();
  if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op))
    return collapse.getReassociationIndices();
  // A slice of everything only drops dimensions of size 1.
  auto slice = dyn_cast<tensor::ExtractSliceOp>(op);
  if (!slice || !slice.getSourceType().hasStaticShape() ||
      !slice.hasZeroOffset() || !slice.hasUnitStride() ||
      slice.getStaticSizes() != slice.getSourceType().getShape())
    return std::nullopt;
  if (slice.getType().getRank() == slice.getSourceType().getRank())
    return SmallVector<ReassociationIndices>();
  return getReassociationIndicesForReshape(slice.getSourceType(),
                                           slice.getType());
}

bool ProducerChain::followReshape(Cursor &cursor, Operation *op,
                                  bool isBranch) {
  std::optional<SmallVector<ReassociationIndices>> groups = getGroups(op);
  auto type = groups || isa<tensor::CastOp>(op)
                  ? dyn_cast<RankedTensorType>(op->getOperand(0).getType())
                  : nullptr;
  if (!type) {
    stop({op, "makes the inserted tensor without a destination to replace"});
    return false;
  }

  MemRefType layout;
  if (type.getRank() == cursor.layout.getRank()) {
    layout = MemRefType::Builder(cursor.layout).setShape(type.getShape());
  } else if (isa<tensor::ExpandShapeOp>(op)) {
    if (memref::CollapseShapeOp::isGuaranteedCollapsible(cursor.layout,
                                                         *groups))
      layout =
          memref::CollapseShapeOp::computeCollapsedType(cursor.layout, *groups);
  } else if (llvm::all_of(llvm::seq(type.getRank()), [&](int64_t dimension) {
               return !type.isDynamicDim(dimension) ||
                      (!isBranch &&
                       state.findSize(op->getOperand(0), dimension));
             })) {
    layout = memref::ExpandShapeOp::computeExpandedType(
                 cursor.layout, type.getShape(), *groups)
                 .value_or(nullptr);
    if (layout && isa<tensor::CollapseShapeOp>(op) &&
        !memref::CollapseShapeOp::isGuaranteedCollapsible(layout, *groups))
      layout = nullptr;
  }
  if (!layout) {
    stop({op, "has no inverse that is a view of the destination",
          "compute the tensor in the shape that is inserted"});
    return false;
  }
  links.push_back({cursor.value, &op->getOpOperand(0), cursor.views});
  views.push_back({op, cursor.views});
  cursor = {op->getOperand(0), &op->getOpOperand(0), layout,
            unsigned(views.size() - 1)};
  return true;
}

/// Finds a use that would need a copy if the value were in the destination.
FailureReason ProducerChain::checkOtherUses(const Cursor &cursor) {
  struct Item {
    Value value;
    BaseMemRefType layout;
    /// It is on the way of an update of the chain's own.
    bool isUpdate;
  };
  SmallVector<Item> worklist{{cursor.value, cursor.layout, false}};
  auto *ownOp = dyn_cast<Operation *>(cursor.own);
  // A slice of a tensor that the chain inserts into is most likely the tile.
  auto *ownUse = dyn_cast<OpOperand *>(cursor.own);
  bool isInsertedInto =
      ownUse && getInsertion(ownUse->getOwner()).destination == ownUse;
  int outerSteps = kMaxUses, innerSteps = kMaxUses;
  while (!worklist.empty()) {
    auto [value, layout, isUpdate] = worklist.pop_back_val();
    // What is defined inside an op of the chain cannot outlive the deadline.
    bool mayOutlive =
        options.lastAllowedUser &&
        value.getParentBlock() == options.lastAllowedUser->getBlock();
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      bool isOwn = value == cursor.value &&
                   (ownOp ? ownOp->isAncestor(user) : ownUse == &use);
      auto loop = dyn_cast<LoopLikeOpInterface>(user);
      if (BlockArgument carried = loop && (isOwn || isUpdate)
                                      ? loop.getTiedLoopRegionIterArg(&use)
                                      : nullptr) {
        worklist.push_back({carried, layout, true});
        continue;
      }
      if (isOwn || isa<tensor::DimOp>(user))
        continue;
      if (mayOutlive && --outerSteps < 0)
        return {user, "is one of too many users to check"};
      if (!mayOutlive && --innerSteps < 0)
        break;
      if (mayOutlive && state.mayExecuteAfter(user, options.lastAllowedUser))
        return {user, "reads the tensor after the buffer may have changed",
                "read the tensor before it is materialized"};

      auto dps = dyn_cast<DestinationStyleOpInterface>(user);
      if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(user);
          collapse &&
          !memref::CollapseShapeOp::isGuaranteedCollapsible(
              cast<MemRefType>(layout), collapse.getReassociationIndices()))
        return {user, "would have to copy the tensor out of a slice"};
      if (needsContiguousBuffer(use) && !isContiguous(layout))
        return {user, "would have to copy the tensor out of a slice"};
      if (isa<tensor::ExtractSliceOp, tensor::ExpandShapeOp,
              tensor::CollapseShapeOp>(user)) {
        worklist.push_back({user->getResult(0), getViewType(user, layout),
                            isUpdate || (isInsertedInto &&
                                         isa<tensor::ExtractSliceOp>(user))});
      } else if (dps && dps.isDpsInit(&use)) {
        if (!isUpdate)
          return {user, "goes on to write to the tensor"};
        if (user->getNumResults())
          worklist.push_back({dps.getTiedOpResult(&use), layout, true});
      } else if (user->hasTrait<OpTrait::IsTerminator>()
                     ? !isUpdate
                     : isa<tensor::CastOp, tensor::ReshapeOp, arith::SelectOp,
                           LoopLikeOpInterface, CallOpInterface,
                           bufferization::ToBufferOp>(user) ||
                           !isa<bufferization::BufferizableOpInterface>(user)) {
        return {user, "needs the tensor in a buffer of its own"};
      }
    }
  }
  return {};
}

void ProducerChain::collectSizes(const ReplaceableInit &head,
                                 SmallVectorImpl<Value> &sizes) const {
  for (unsigned view = head.views; view != kNoViews;
       view = views[view].previous) {
    auto collapse = dyn_cast<tensor::CollapseShapeOp>(views[view].reshape);
    if (!collapse ||
        collapse.getSrcType().getRank() == collapse.getType().getRank())
      continue;
    for (int64_t dimension : llvm::seq(collapse.getSrcType().getRank()))
      if (auto size =
              dyn_cast<Value>(state.findSize(collapse.getSrc(), dimension)))
        sizes.push_back(size);
  }
}

Value ProducerChain::buildView(const ReplaceableInit &head, Value destination) {
  SmallVector<unsigned> missing;
  unsigned view = head.views;
  for (; view != kNoViews && !builtViews.contains(view);
       view = views[view].previous)
    missing.push_back(view);
  Value result = view == kNoViews ? destination : builtViews[view];

  Rewriter &rewriter = state.rewriter;
  for (unsigned index : llvm::reverse(missing)) {
    Operation *op = views[index].reshape;
    Value source = op->getOperand(0);
    auto type = cast<RankedTensorType>(source.getType());
    if (type.getRank() == cast<RankedTensorType>(result.getType()).getRank()) {
      result =
          rewriter.createOrFold<tensor::CastOp>(op->getLoc(), type, result);
    } else if (isa<tensor::ExpandShapeOp>(op)) {
      result = tensor::CollapseShapeOp::create(rewriter, op->getLoc(), type,
                                               result, *getGroups(op));
    } else {
      auto sizes = llvm::map_to_vector(
          llvm::seq(type.getRank()),
          [&](int64_t dimension) { return state.getSize(source, dimension); });
      result = tensor::ExpandShapeOp::create(rewriter, op->getLoc(), type,
                                             result, *getGroups(op), sizes);
    }
    builtViews[index] = result;
  }
  return result;
}
