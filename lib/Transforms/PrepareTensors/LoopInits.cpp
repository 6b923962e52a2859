//===- LoopInits.cpp - Loops that work on their init ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PrepareTensors/LoopInits.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Subset/BufferSubset.h"
#include "Support/IndexBounds.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/VectorInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

/// Bounds each search along a chain of destinations or through a block.
static constexpr int kMaxSteps = 256;

namespace {
/// A loop nest that updates one tensor, a different tile in each iteration.
class TiledUpdate {
public:
  /// Matches the nest whose outermost loop takes `init`.
  bool match(OpOperand &init);

  /// Whether `read` accesses only indices of the tile of its own iteration.
  bool readsOwnTile(OpOperand &read);

  /// The destination operand of the op that writes the tile.
  OpOperand *write = nullptr;

private:
  bool areTilesDisjoint(LoopLikeOpInterface loop, const SliceRanges &tile);

  BufferSubsetTable subsets;
};
} // namespace

/// Whether `tile` moves by at least its size in each iteration of `loop`.
bool TiledUpdate::areTilesDisjoint(LoopLikeOpInterface loop,
                                   const SliceRanges &tile) {
  std::optional<Value> induction = loop.getSingleInductionVar();
  int64_t step =
      induction ? getConstantIntValue(loop.getSingleStep().value_or(*induction))
                      .value_or(0)
                : 0;
  if (step <= 0 || !llvm::isInt<32>(step) || !induction->getType().isIndex())
    return false;
  LinearIndexTable &indices = subsets.getIndices();
  LinearIndex variable = indices.get(*induction);
  return llvm::any_of(tile, [&](Range range) {
    LinearIndex offset = indices.get(range.offset);
    int64_t factor = offset.getFactor(variable);
    bool isInvariant = true;
    indices.forEachLeaf(
        indices.add(offset, variable, -factor),
        [&](Value leaf) { isInvariant &= loop.isDefinedOutsideOfLoop(leaf); });
    return isInvariant && factor > 0 && llvm::isInt<32>(factor) &&
           isOneInteger(range.stride) &&
           getUpperBound(range.size).value_or(INT64_MAX) <= factor * step;
  });
}

bool TiledUpdate::match(OpOperand &init) {
  auto loop = cast<LoopLikeOpInterface>(init.getOwner());
  if (hasSharedOutputs(loop)) {
    // Threads must insert disjoint tiles.
    for (OpOperand &use : loop.getTiedLoopRegionIterArg(&init).getUses())
      if (isa<tensor::ParallelInsertSliceOp>(use.getOwner()) &&
          overwritesAccessedSlice(use) && std::exchange(write, &use))
        return false;
    return write;
  }
  SmallVector<LoopLikeOpInterface> nest;
  for (write = &init;
       getControlFlowKind(write->getOwner()) == ControlFlowKind::ForLoop;) {
    loop = nest.emplace_back(cast<LoopLikeOpInterface>(write->getOwner()));
    BlockArgument iterArg = loop.getTiedLoopRegionIterArg(write);
    auto yielded =
        dyn_cast<OpResult>(loop.getTiedLoopYieldedValue(iterArg)->get());
    if (!yielded || nest.size() > 8)
      return false;
    BlockArgument inner = getTiedIterArg(yielded);
    write = inner ? cast<LoopLikeOpInterface>(yielded.getOwner())
                        .getTiedLoopInit(inner)
                  : getTiedDestination(yielded);
    if (!write || write->get() != iterArg)
      return false;
  }
  std::optional<SliceRanges> tile =
      nest.empty() ? std::nullopt : getAccessedSlice(*write);
  return tile && llvm::all_of(nest, [&](LoopLikeOpInterface each) {
           return areTilesDisjoint(each, *tile);
         });
}

bool TiledUpdate::readsOwnTile(OpOperand &read) {
  Operation *op = read.getOwner();
  if (op->getBlock() != write->get().getParentBlock() ||
      read.getOperandNumber() != 0 ||
      !isa<tensor::ExtractSliceOp, tensor::ExtractOp,
           VectorTransferOpInterface>(op))
    return false;
  std::optional<SliceRanges> ranges = getAccessedSlice(read);
  const BufferSubset *whole = subsets.getFullBuffer(0, read.get().getType());
  return ranges && subsets.getSlice(whole, *ranges) ==
                       subsets.getSlice(whole, *getAccessedSlice(*write));
}

/// Whether `tensor` is a tile of a shared output that starts undefined.
static bool isUndefinedTile(Value tensor) {
  auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>();
  OpOperand *init = slice ? getSharedOutputInit(slice.getSource()) : nullptr;
  return init && (init->get().getDefiningOp<tensor::EmptyOp>() ||
                  isUndefinedTile(init->get()));
}

/// Whether `read` is over before `write` changes the element that it reads.
static bool isReadBeforeWrite(OpOperand &read, OpOperand &write) {
  Operation *op = read.getOwner(), *writer = write.getOwner();
  if (!isa<tensor::ExtractSliceOp>(op))
    return op->isBeforeInBlock(writer);
  auto user =
      op->hasOneUse() ? dyn_cast<linalg::LinalgOp>(*op->user_begin()) : nullptr;
  return user && user->getNumResults() == 1 &&
         writer->getOperand(0) == user->getResult(0) &&
         user.isDpsInput(&*op->use_begin()) &&
         isElementwiseAccess(*op->use_begin(), *user.getDpsInitOperand(0));
}

/// A temporary that only the nest of `update` reads, tile by tile, and that can
/// so replace its undefined `init`.
static Value findReusableInput(OpOperand &init, TiledUpdate &update) {
  bool isEmpty = init.get().getDefiningOp<tensor::EmptyOp>();
  if (!isEmpty && !isUndefinedTile(init.get()))
    return nullptr;
  for (auto [index, op] :
       llvm::enumerate(*update.write->get().getParentBlock())) {
    Value input = op.getNumOperands() ? op.getOperand(0) : nullptr;
    if (index == kMaxSteps)
      break;
    if (!input || input.getType() != init.get().getType() ||
        input == init.get() ||
        input.getParentBlock() != init.getOwner()->getBlock() ||
        !llvm::all_of(input.getUses(), [&](OpOperand &use) {
          return update.readsOwnTile(use) &&
                 isReadBeforeWrite(use, *update.write);
        }))
      continue;
    // Never an argument, which the program does not name as a destination.
    Value first = getUpdateChain(input).back();
    if (first == init.get() || (isEmpty && getNumElements(input) &&
                                first.getDefiningOp<tensor::EmptyOp>()))
      return input;
  }
  return nullptr;
}

/// Gives a `tensor.empty` to a loop that starts from an undefined tile which
/// another chain of updates inserts.
static void separateUndefinedTile(Rewriter &rewriter, OpOperand &init) {
  auto slice = init.get().getDefiningOp<tensor::ExtractSliceOp>();
  if (!isUndefinedTile(init.get()) || slice->hasOneUse())
    return;
  Value result =
      cast<LoopLikeOpInterface>(init.getOwner()).getTiedLoopResult(&init);
  for (Operation *user : slice.getSource().getUsers()) {
    if (!isa<tensor::ParallelInsertSliceOp>(user))
      continue;
    SmallVector<Value> chain = getUpdateChain(user->getOperand(0));
    if (chain.back() != slice || llvm::is_contained(chain, result))
      return;
  }
  rewriter.setInsertionPoint(init.getOwner());
  Value empty = tensor::EmptyOp::create(rewriter, slice.getLoc(),
                                        slice.getType(), slice.getSizes());
  rewriter.modifyOpInPlace(init.getOwner(), [&] { init.set(empty); });
}

void hone::prepareLoopInits(Rewriter &rewriter, LoopLikeOpInterface loop,
                            Report &report) {
  bool isSequentialFor = getControlFlowKind(loop) == ControlFlowKind::ForLoop;
  if (!isSequentialFor && !hasSharedOutputs(loop))
    return;
  for (OpOperand &init : loop.getInitsMutable()) {
    if (!isa<RankedTensorType>(init.get().getType()))
      continue;
    TiledUpdate update;
    bool isUndefined = init.get().getDefiningOp<tensor::EmptyOp>() ||
                       isUndefinedTile(init.get());
    if ((!isUndefined && init.get().hasOneUse()) || !update.match(init))
      continue;
    if (Value input = isUndefined && isSequentialFor
                          ? findReusableInput(init, update)
                          : nullptr) {
      rewriter.modifyOpInPlace(loop, [&] { init.set(input); });
      report.addPassedRemark(loop, "updates its input in place");
    } else if (isUndefined) {
      continue;
    }
    // No earlier iteration has changed the tile, so the iter_arg has it too.
    for (auto [index, op] :
         llvm::enumerate(*update.write->get().getParentBlock())) {
      if (index == kMaxSteps)
        break;
      if (op.getNumOperands() && op.getOperand(0) == init.get() &&
          update.readsOwnTile(op.getOpOperand(0)))
        rewriter.modifyOpInPlace(
            &op, [&] { op.setOperand(0, update.write->get()); });
    }
  }
}

void hone::separateUndefinedTiles(Rewriter &rewriter,
                                  LoopLikeOpInterface loop) {
  if (getControlFlowKind(loop) == ControlFlowKind::ForLoop)
    for (OpOperand &init : loop.getInitsMutable())
      separateUndefinedTile(rewriter, init);
}
