//===- Speculation.cpp - Allocating before a loop -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Allocations/Speculation.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::hone;

void AllocationSpeculator::addParent(Operation *op,
                                     ExecutionCondition &condition) {
  Block *block = op->getBlock();
  Operation *parent = op->getParentOp();
  auto loop = dyn_cast<LoopLikeOpInterface>(parent);
  // These regions run at least once.
  ControlFlowKind kind = getControlFlowKind(parent);
  bool isEntered = block->getParent()->getRegionNumber() == 0 &&
                   (kind == ControlFlowKind::WhileLoop ||
                    (kind == ControlFlowKind::Conditional &&
                     parent->getNumRegions() == 1 && !maySkipRegions(parent)));
  if (!block->isEntryBlock() || (!loop && !isEntered))
    condition.isUnknown = condition.isUnderBranch = true;
  if (!condition.isUnknown && guards.findBetween(&block->front(), op))
    condition.isUnknown = true;
  if (isEntered || !loop)
    return;
  if (!mayHaveZeroTripCount(loop))
    return;
  if (isa<scf::ForOp, affine::AffineForOp>(parent))
    condition.loops.push_back(parent);
  else
    condition.isUnknown = true;
}

/// Whether a buffer with each of `sizes` is known to exist before `loop`.
bool AllocationSpeculator::isAllocatedBefore(Operation *allocation,
                                             ValueRange sizes,
                                             Operation *loop) {
  SetVector<Value> sources;
  llvm::SmallDenseSet<int64_t> dimensions;
  for (Value size : sizes)
    if (auto dim = size.getDefiningOp<ShapedDimOpInterface>())
      if (std::optional<int64_t> index =
              getConstantIntValue(dim.getDimension())) {
        sources.insert(dim.getShapedValue());
        dimensions.insert(*index);
      }
  if (sources.size() == 1 && dimensions.size() == sizes.size())
    return true;

  constexpr unsigned kMaxUsers = 32;
  for (auto [index, user] : llvm::enumerate(sizes.front().getUsers())) {
    if (index == kMaxUsers)
      break;
    if (user->getName() == allocation->getName() &&
        llvm::equal(user->getOperands(), sizes) &&
        order.properlyDominates(user, loop))
      return true;
  }
  return false;
}

AllocationSpeculator::Decision AllocationSpeculator::decide(
    Operation *allocation, std::optional<int64_t> staticBytes,
    ValueRange allSizes, Operation *loop, const ExecutionCondition &condition) {
  if (condition.isAlways())
    return Safe;
  SmallVector<Value> sizes;
  for (Value size : allSizes)
    if (std::optional<int64_t> constant = getConstantIntValue(size);
        constant >= 0 && staticBytes)
      staticBytes = llvm::checkedMul(*staticBytes, *constant);
    else
      sizes.push_back(size);
  bool isOnStack = isa<memref::AllocaOp>(allocation);
  int64_t limit = condition.isUnderBranch || isOnStack ? kMaxConditionalBytes
                                                       : kMaxSpeculatedBytes;
  if (staticBytes && *staticBytes <= limit &&
      (sizes.empty() || (!condition.isUnderBranch && !isOnStack &&
                         isAllocatedBefore(allocation, allSizes, loop))))
    return Safe;
  return condition.isUnknown ? Unsafe : NeedsZeroTripGuard;
}

ValueRange hone::getBoundOperands(Operation *loop) {
  if (auto affineLoop = dyn_cast<affine::AffineForOp>(loop))
    return affineLoop.getControlOperands();
  return loop->getOperands().take_front(2);
}

static Value createHasIteration(Rewriter &rewriter, Location loc,
                                Operation *loop) {
  if (auto forOp = dyn_cast<scf::ForOp>(loop))
    return arith::CmpIOp::create(rewriter, loc,
                                 forOp.getUnsignedCmp()
                                     ? arith::CmpIPredicate::ult
                                     : arith::CmpIPredicate::slt,
                                 forOp.getLowerBound(), forOp.getUpperBound());
  auto forOp = cast<affine::AffineForOp>(loop);
  Value lower = rewriter.createOrFold<affine::AffineMaxOp>(
      loc, forOp.getLowerBoundMap(), forOp.getLowerBoundOperands());
  Value upper = rewriter.createOrFold<affine::AffineMinOp>(
      loc, forOp.getUpperBoundMap(), forOp.getUpperBoundOperands());
  return arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::slt, lower,
                               upper);
}

void hone::guardSizes(Rewriter &rewriter, Location loc,
                      ArrayRef<Operation *> loops,
                      MutableArrayRef<Value> sizes) {
  assert(!loops.empty() && "expected a loop that may have no iteration");
  Value runs;
  for (Operation *loop : loops) {
    Value hasIteration = createHasIteration(rewriter, loc, loop);
    runs = runs ? arith::AndIOp::create(rewriter, loc, runs, hasIteration)
                : hasIteration;
  }
  Value zero = arith::ConstantIndexOp::create(rewriter, loc, 0);
  for (Value &size : sizes)
    size = arith::SelectOp::create(rewriter, loc, runs, size, zero);
}

void hone::guardAllocation(Rewriter &rewriter, Operation *allocation,
                           ArrayRef<Operation *> loops) {
  foldDimUsers(rewriter, allocation);
  SmallVector<Value> sizes(allocation->getOperands());
  rewriter.setInsertionPoint(allocation);
  guardSizes(rewriter, allocation->getLoc(), loops, sizes);
  rewriter.modifyOpInPlace(allocation, [&] { allocation->setOperands(sizes); });
}

std::optional<int64_t> hone::getStaticBytes(Operation *allocation) {
  auto type = cast<MemRefType>(allocation->getResult(0).getType());
  SmallVector<int64_t> shape(type.getShape());
  llvm::replace(shape, ShapedType::kDynamic, int64_t(1));
  return getSizeInBytes(type.clone(shape), allocation);
}

void hone::foldDimUsers(Rewriter &rewriter, Operation *allocation) {
  auto type = cast<MemRefType>(allocation->getResult(0).getType());
  SmallVector<Value> views = {allocation->getResult(0)};
  while (!views.empty())
    for (Operation *user :
         llvm::make_early_inc_range(views.pop_back_val().getUsers())) {
      if (isa<memref::CastOp>(user))
        views.push_back(user->getResult(0));
      auto dim = dyn_cast<memref::DimOp>(user);
      std::optional<int64_t> index =
          dim ? dim.getConstantIndex() : std::nullopt;
      if (!index || dim->use_empty() || *index < 0 || *index >= type.getRank())
        continue;
      rewriter.setInsertionPoint(dim);
      rewriter.replaceAllUsesWith(
          dim, type.isDynamicDim(*index)
                   ? allocation->getOperand(type.getDynamicDimIndex(*index))
                   : arith::ConstantIndexOp::create(rewriter, dim.getLoc(),
                                                    type.getDimSize(*index)));
    }
}
