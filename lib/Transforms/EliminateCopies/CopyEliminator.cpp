//===- CopyEliminator.cpp - Replaces staging buffers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/EliminateCopies/CopyEliminator.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/CaptureTracker.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Transforms/Allocations/Speculation.h"
#include "Transforms/Utils/DefinitionMotion.h"
#include "mlir/Dialect/Affine/IR/AffineMemoryOpInterfaces.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::hone;

/// Bounds the uses of a temporary, and the ops that move for one copy.
static constexpr size_t kMaxUses = 1024, kMaxMovedOps = 32;

namespace {
/// An allocation on one side of a copy, which the other side may replace.
class Temporary {
public:
  Temporary(CopyEliminationState &state, Operation *copy, unsigned operandIndex)
      : state(state), copy(copy),
        buffer(skipCasts(copy->getOperand(operandIndex))),
        replacement(skipCasts(copy->getOperand(1 - operandIndex))) {
    Operation *op = buffer.getDefiningOp();
    if (isa_and_present<memref::ExpandShapeOp, memref::CollapseShapeOp>(op)) {
      reshape = op;
      buffer = op->getOperand(0);
    }
  }

  /// Each returns why it changed nothing, or an empty string.
  StringRef replaceWithSource();
  StringRef replaceWithDestination();

private:
  StringRef collectUses();
  MemRefType getReplacementType();
  bool isUpdateInPlace(Operation *op, MemoryLocation destination);
  void replace();

  CopyEliminationState &state;
  Operation *copy;
  Value buffer, replacement;
  /// The reshape of `buffer` that `copy` takes, if any.
  Operation *reshape = nullptr;
  /// `copy`, or the earliest ancestor in `uses`.
  Operation *first = copy;
  /// The views of the buffer with their new types, each after its source.
  SmallVector<std::pair<Value, MemRefType>> views;
  /// The accesses other than `copy`, and their ancestors in its block.
  SmallVector<std::pair<OpOperand *, Operation *>> uses;
  /// The users that go with `copy`.
  SmallVector<Operation *> deadOps;
};
} // namespace

/// Whether `use` accesses a buffer of any layout with a unit inner stride, and
/// depends neither on its address nor on its alignment.
static bool acceptsAnyLayout(OpOperand &use) {
  Operation *op = use.getOwner();
  if (op->hasAttr("alignment"))
    return false;
  return isa<memref::DimOp, affine::AffineReadOpInterface, vector::LoadOp,
             vector::StoreOp, vector::MaskedLoadOp, vector::MaskedStoreOp>(
             op) ||
         isPlainAccess(use) ||
         (isa<affine::AffineWriteOpInterface>(op) &&
          use.getOperandNumber() == 1);
}

/// The type of the view `op` if its source had the type `source`, or null.
static MemRefType inferViewType(Operation *op, MemRefType source) {
  auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
  if (!type || source == op->getOperand(0).getType())
    return type;
  if (auto subview = dyn_cast<memref::SubViewOp>(op)) {
    // The old type must tell which of several unit dimensions are dropped.
    bool isAmbiguous = type.getRank() != source.getRank() &&
                       llvm::is_contained(type.getShape(), 1);
    return isAmbiguous
               ? nullptr
               : memref::SubViewOp::inferRankReducedResultType(
                     type.getShape(), source, subview.getMixedOffsets(),
                     subview.getMixedSizes(), subview.getMixedStrides());
  }
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(op))
    return memref::ExpandShapeOp::computeExpandedType(
               source, type.getShape(), expand.getReassociationIndices())
        .value_or(nullptr);
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op))
    return memref::CollapseShapeOp::isGuaranteedCollapsible(
               source, collapse.getReassociationIndices())
               ? memref::CollapseShapeOp::computeCollapsedType(
                     source, collapse.getReassociationIndices())
               : nullptr;
  return isAlwaysCastable(source, type) ? type : nullptr;
}

/// The type that `replacement` has in the shape of `buffer`, or null.
MemRefType Temporary::getReplacementType() {
  auto type = cast<MemRefType>(buffer.getType());
  auto other = dyn_cast<MemRefType>(replacement.getType());
  if (!other || !hasStrides(other))
    return nullptr;
  if (!reshape) {
    if (failed(verifyCompatibleShape(type, other)))
      return nullptr;
    return type.getShape() == other.getShape()
               ? other
               : getStridedType(other).clone(type.getShape());
  }
  if (!type.hasStaticShape() ||
      other.getShape() !=
          cast<MemRefType>(reshape->getResult(0).getType()).getShape())
    return nullptr;
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(reshape))
    return memref::ExpandShapeOp::computeExpandedType(
               other, type.getShape(), collapse.getReassociationIndices())
        .value_or(nullptr);
  auto groups = cast<memref::ExpandShapeOp>(reshape).getReassociationIndices();
  return memref::CollapseShapeOp::isGuaranteedCollapsible(other, groups)
             ? memref::CollapseShapeOp::computeCollapsedType(other, groups)
             : nullptr;
}

StringRef Temporary::collectUses() {
  Operation *allocation = buffer.getDefiningOp();
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(allocation))
    return "is not a whole temporary";
  if (allocation->hasAttr(kPromotedAttrName))
    return "is a buffer that the schedule asked for";
  auto type = cast<MemRefType>(buffer.getType());
  MemRefType newType = getReplacementType();
  if (!newType || newType.getMemorySpace() != type.getMemorySpace() ||
      !type.getLayout().isIdentity() ||
      !getStridedType(newType).isLastDimUnitStride() ||
      llvm::is_contained(getStridedType(newType).getStridesAndOffset().first,
                         0))
    return "has another memory space or layout";
  // Other threads may use their part of it.
  if (mayBeWorkgroupMemory(type) || isInDeviceCode(allocation))
    return "may be shared by threads";
  if (skipViews(replacement) == buffer)
    return "is copied within itself";
  views.push_back({buffer, newType});
  for (size_t next = 0; next < views.size(); ++next) {
    for (OpOperand &use : views[next].first.getUses()) {
      Operation *user = use.getOwner();
      if (user == copy)
        continue;
      if (isa<memref::DeallocOp>(user) ||
          (isa<bufferization::DeallocOp>(user) && user->getNumOperands() == 2 &&
           user->getNumResults() == 0)) {
        deadOps.push_back(user);
        continue;
      }
      if (isa<memref::SubViewOp, memref::ExpandShapeOp, memref::CollapseShapeOp,
              memref::CastOp>(user)) {
        views.push_back(
            {user->getResult(0), inferViewType(user, views[next].second)});
        // The view that only `copy` takes goes with it.
        if (user->hasOneUse() && *user->user_begin() == copy) {
          views.pop_back();
          deadOps.push_back(user);
          continue;
        }
        MemRefType viewType = views.back().second;
        // Vector accesses need a unit stride.
        if (!viewType || (!getStridedType(viewType).isLastDimUnitStride() &&
                          viewType != user->getResult(0).getType()))
          return "has a view that the other buffer cannot have";
      } else if (!acceptsAnyLayout(use) || hasTensors(user)) {
        return "has a user that needs a buffer of its own";
      }
      uses.push_back({&use, copy->getBlock()->findAncestorOpInBlock(*user)});
      if (!uses.back().second || uses.size() > kMaxUses)
        return "is used in another block, or too often";
      if (state.order.isBeforeInBlock(uses.back().second, first))
        first = uses.back().second;
    }
  }
  return "";
}

StringRef Temporary::replaceWithSource() {
  if (StringRef cause = collectUses(); !cause.empty())
    return cause;
  Operation *last = copy;
  for (auto [use, ancestor] : uses) {
    if (mayWrite(*use) || !state.order.dominates(replacement, ancestor) ||
        (state.order.isBeforeInBlock(ancestor, copy) &&
         !isMemoryEffectFree(use->getOwner())))
      return "is also written, or read before the copy";
    if (state.order.isBeforeInBlock(last, ancestor))
      last = ancestor;
  }
  MemoryLocation source = state.accesses.getLocation(replacement);
  auto keepsSource = [&](MemoryAccess::Kind kind, MemoryLocation location) {
    return kind == MemoryAccess::Read ||
           !state.accesses.mayOverlap(location, source);
  };
  state.accesses.startSearch();
  for (Operation *op = copy; op != last;)
    if (!state.accesses.visitAccesses(op = op->getNextNode(), keepsSource))
      return "is read after the source may have changed";
  replace();
  return "";
}

/// Whether `op` writes all of `buffer`, and reads none of it.
static bool overwritesBuffer(Operation *op, Value buffer) {
  OpOperand *destination = getOverwrittenOperand(op);
  return destination && destination->get() == buffer &&
         llvm::count_if(op->getOperands(), [&](Value operand) {
           return skipViews(operand) == buffer;
         }) == 1;
}

/// Whether `op` computes `buffer` from `destination` element by element.
bool Temporary::isUpdateInPlace(Operation *op, MemoryLocation destination) {
  if (reshape || !overwritesBuffer(op, buffer))
    return false;
  if (isPlainCopy(op))
    return state.accesses.getLocation(op->getOperand(0)) == destination;
  return llvm::all_of(op->getOpOperands().drop_back(), [&](OpOperand &input) {
    if (!isBuffer(input.get()))
      return true;
    MemoryLocation location = state.accesses.getLocation(input.get());
    return location == destination
               ? isElementwiseAccess(input, op->getOpOperands().back())
               : !state.accesses.mayOverlap(location, destination);
  });
}

StringRef Temporary::replaceWithDestination() {
  if (StringRef cause = collectUses(); !cause.empty())
    return cause;
  // From an outer block, its contents would pass from iteration to iteration.
  if (buffer.getParentBlock() != copy->getBlock() &&
      !overwritesBuffer(first, buffer))
    return "is allocated in another block";
  for (auto [use, ancestor] : uses)
    if (state.order.isBeforeInBlock(copy, ancestor))
      return "is used after the copy";
  MemoryLocation destination = state.accesses.getLocation(replacement);
  auto avoidsDestination = [&](MemoryAccess::Kind, MemoryLocation location) {
    return location.root == buffer ||
           !state.accesses.mayOverlap(location, destination);
  };
  bool isUpdate = first != copy && isUpdateInPlace(first, destination);
  if (state.accesses.maySelfOverlap(destination))
    return "has a destination whose elements may overlap";
  // No op can access a buffer before its allocation.
  Operation *allocation = destination.root.getDefiningOp<memref::AllocOp>();
  bool isAllocatedLater = allocation &&
                          allocation->getBlock() == copy->getBlock() &&
                          !state.order.isBeforeInBlock(allocation, first);
  state.accesses.startSearch();
  for (Operation *op = isAllocatedLater ? allocation
                       : isUpdate       ? first->getNextNode()
                                        : first;
       op != copy; op = op->getNextNode())
    if (!state.accesses.visitAccesses(op, avoidsDestination))
      return "is computed while an op may access the destination";

  // A destination that is allocated later moves up with its sizes.
  if (isAllocatedLater && destination.root == replacement &&
      llvm::equal(allocation->getOperands(),
                  buffer.getDefiningOp()->getOperands())) {
    state.rewriter.moveOpBefore(allocation, first);
    state.order.invalidate(allocation);
  }
  if (!cast<MemRefType>(buffer.getType()).hasStaticShape())
    foldDimUsers(state.rewriter, buffer.getDefiningOp());
  Guards guards(state.order);
  DefinitionMotion motion(replacement, first, state.order, guards,
                          kMaxMovedOps);
  if (motion.getBlocker() || llvm::any_of(motion.getOps(), [&](Operation *op) {
        return llvm::any_of(op->getOperands(), [&](Value operand) {
          return skipViews(operand) == buffer;
        });
      }))
    return "is computed before the destination is known";
  motion.apply(state.rewriter);
  replace();
  if (isUpdate && isPlainCopy(first))
    state.deferErasure(first);
  return "";
}

void Temporary::replace() {
  state.report.addPassedRemark(copy, "erased a copy and its temporary");
  Rewriter &rewriter = state.rewriter;
  rewriter.setInsertionPoint(first);
  MemRefType type = views.front().second;
  Location loc = copy->getLoc();
  if (auto collapse = dyn_cast_or_null<memref::CollapseShapeOp>(reshape))
    replacement = memref::ExpandShapeOp::create(
        rewriter, loc, type, replacement, collapse.getReassociationIndices());
  else if (auto expand = dyn_cast_or_null<memref::ExpandShapeOp>(reshape))
    replacement = memref::CollapseShapeOp::create(
        rewriter, loc, type, replacement, expand.getReassociationIndices());
  else if (type != replacement.getType())
    replacement = memref::CastOp::create(rewriter, loc, type, replacement);
  state.deferErasure(copy);
  for (Operation *op : deadOps)
    state.deferErasure(op);
  rewriter.replaceValue(buffer, replacement);
  for (auto [view, viewType] : llvm::drop_begin(views)) {
    rewriter.modifyOpInPlace(view.getDefiningOp(),
                             [&] { view.setType(viewType); });
    state.accesses.invalidate(view);
  }
  state.deferErasure(buffer.getDefiningOp());
}

std::string hone::eliminateCopy(CopyEliminationState &state, Operation *copy) {
  Value source = copy->getOperand(0);
  if (state.accesses.getLocation(source) ==
      state.accesses.getLocation(copy->getOperand(1))) {
    state.report.addPassedRemark(copy, "erased a copy of a buffer onto itself");
    state.deferErasure(copy);
    return "";
  }
  StringRef ofDestination = Temporary(state, copy, 1).replaceWithSource();
  StringRef ofSource = ofDestination.empty()
                           ? ""
                           : Temporary(state, copy, 0).replaceWithDestination();
  if (ofSource.empty())
    return "";
  return ("its destination " + ofDestination + ", and its source " + ofSource)
      .str();
}
