//===- MemRefAccesses.cpp - Which memory ops access -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/MemRefAccesses.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/CaptureTracker.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::hone;

bool hone::isInjective(Type type) {
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked || ranked.getLayout().isIdentity())
    return ranked != nullptr;
  if (!ranked.isStrided())
    return false;
  // The number of elements that the dimensions so far span.
  std::optional<int64_t> extent = 1;
  SmallVector<int64_t> strides = ranked.getStridesAndOffset().first;
  for (auto [size, stride] :
       llvm::reverse(llvm::zip_equal(ranked.getShape(), strides))) {
    if (size == 1)
      continue;
    if (!extent || stride < *extent)
      return false;
    extent = ShapedType::isStatic(size) ? llvm::checkedMul(size, stride)
                                        : std::nullopt;
  }
  return true;
}

const BufferSubset *MemRefAccesses::addBuffer(Value memref) {
  selfOverlapping.push_back(!isInjective(memref.getType()));
  return subsets.getFullBuffer(selfOverlapping.size() - 1, memref.getType());
}

MemoryLocation MemRefAccesses::getLocation(Value memref) {
  SmallVector<Value> views;
  for (OpOperand *source;
       !locations.contains(memref) && (source = getViewSource(memref));)
    views.push_back(std::exchange(memref, source->get()));
  MemoryLocation location = locations.lookup(memref);
  if (!location.root) {
    // The first address of a global stands for all of them.
    auto load = memref.getDefiningOp<memref::GetGlobalOp>();
    Value root =
        load ? globals.try_emplace(load.getNameAttr(), memref).first->second
             : memref;
    location = root == memref ? MemoryLocation{root, addBuffer(root)}
                              : getLocation(root);
    locations[memref] = location;
  }
  for (Value view : llvm::reverse(views)) {
    Operation *op = view.getDefiningOp();
    auto type = cast<ShapedType>(view.getType());
    const BufferSubset *&subset = location.subset;
    if (auto subview = dyn_cast<memref::SubViewOp>(op)) {
      subset = subsets.getSlice(subset, *getAccessedSlice(op->getOpOperand(0)));
      if (type.getRank() != subview.getSourceType().getRank())
        subset = subsets.getRankReduced(subset, type);
    } else if (isa<memref::ExpandShapeOp, memref::CollapseShapeOp>(op)) {
      subset = subsets.getReshape(subset, type);
    } else if (!isa<memref::CastOp, memref::AssumeAlignmentOp>(op)) {
      // Such a view may reach beyond its source, so only its root relates it.
      subset = addBuffer(view);
    }
    locations[view] = location;
  }
  return location;
}

MemoryLocation MemRefAccesses::getLocation(OpOperand &operand) {
  MemoryLocation location = getLocation(operand.get());
  if (std::optional<SliceRanges> ranges = getAccessedSlice(operand))
    location.subset = subsets.getSlice(location.subset, *ranges);
  return location;
}

bool MemRefAccesses::isConstant(Value root) {
  auto load = root.getDefiningOp<memref::GetGlobalOp>();
  auto global = load ? calls.getTransitiveEffects()
                           .getSymbolTables()
                           .lookupNearestSymbolFrom<memref::GlobalOp>(
                               load, load.getNameAttr())
                     : nullptr;
  return global && global.getConstant();
}

/// Whether only the ops that name `root` can access it while its function runs.
bool MemRefAccesses::isPrivate(Value root) {
  auto [entry, isNew] = privateRoots.try_emplace(root, false);
  if (!isNew ||
      !isa_and_present<memref::AllocOp, memref::AllocaOp>(
          root.getDefiningOp()) ||
      mayBeWorkgroupMemory(cast<BaseMemRefType>(root.getType())))
    return entry->second;
  for (SmallVector<Value> views = {root}; !views.empty();)
    for (OpOperand &use : views.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      if (op->getNumResults() == 1 && getViewSource(op->getResult(0)) == &use &&
          isBuffer(op->getResult(0)))
        views.push_back(op->getResult(0));
      else if (!isa<func::ReturnOp, memref::DimOp, vector::LoadOp,
                    vector::StoreOp>(op) &&
               !isPlainAccess(use))
        return false;
      // A call in a parallel region may be a barrier.
      while (op->getParentRegion() != root.getParentRegion())
        if (!isSequential(op = op->getParentOp()))
          return false;
    }
  return entry->second = true;
}

bool MemRefAccesses::mayOverlap(MemoryLocation lhs, MemoryLocation rhs) {
  if (!lhs.root || !rhs.root)
    return !(lhs.root || rhs.root) ||
           !isPrivate(lhs.root ? lhs.root : rhs.root);
  if (lhs.root == rhs.root)
    return lhs.subset->buffer != rhs.subset->buffer || maySelfOverlap(lhs) ||
           subsets.mayOverlap(lhs.subset, rhs.subset);
  if (!isBuffer(lhs.root) || !isBuffer(rhs.root))
    return true;
  if (isConstant(lhs.root) || isConstant(rhs.root))
    return false;
  if (std::optional<AliasResult::Kind> aliasing =
          compareOrigins(lhs.root, rhs.root)) {
    if (aliasing == AliasResult::NoAlias)
      return false;
  } else if (!(origins ? *origins : origins.emplace(scope, calls))
                  .mayAlias(lhs.root, rhs.root)) {
    return false;
  }
  auto function = dyn_cast<FunctionOpInterface>(scope);
  auto getArgument = [&](Value root) {
    auto argument = dyn_cast<BlockArgument>(root);
    return function && argument && argument.getOwner() == &function.front()
               ? argument
               : nullptr;
  };
  BlockArgument a = getArgument(lhs.root), b = getArgument(rhs.root);

  return !a || !b ||
         !(getArgumentAttr(a, kDistinctAttrName) ||
           getArgumentAttr(b, kDistinctAttrName));
}

/// Whether `op` may make the accesses of other threads visible, or run apart
/// from the ops around it.
static bool maySynchronize(Operation *op) {
  if (isa<linalg::LinalgOp>(op))
    return false;
  return isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op) ||
         isConvergent(op) || isAsynchronous(op) ||
         (op->getNumRegions() && !executesRegionsSynchronously(op));
}

bool MemRefAccesses::visitAccesses(Operation *root, AccessFn callback) {
  auto visit = [&](Operation *op) {
    if (op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
        llvm::all_of(op->getOperandTypes(),
                     std::mem_fn(&Type::isIntOrIndexOrFloat)))
      return --remainingSteps >= 0;
    // A tensor may live in any buffer once it is bufferized.
    if (--remainingSteps < 0 || hasTensors(op) || maySynchronize(op) ||
        (mayNotReturn(op) && !callback(MemoryAccess::Read, {})))
      return false;
    for (MemoryAccess access : getMemoryAccesses(op)) {
      if (access.isOfUnknownMemory()) {
        if (!callback(access.kind, {}))
          return false;
        continue;
      }
      auto *operand = llvm::find_if(op->getOpOperands(), [&](OpOperand &each) {
        return each.get() == access.value;
      });
      bool isSliced = access.kind != MemoryAccess::Free &&
                      operand != op->getOpOperands().end();
      MemoryLocation location =
          isSliced ? getLocation(*operand) : getLocation(access.value);
      if (!callback(access.kind, access.kind == MemoryAccess::Free
                                     ? getLocation(location.root)
                                     : location))
        return false;
    }
    return true;
  };
  return !root->walk<WalkOrder::PreOrder>([&](Operation *op) {
                return visit(op) ? WalkResult::advance()
                                 : WalkResult::interrupt();
              })
              .wasInterrupted();
}
