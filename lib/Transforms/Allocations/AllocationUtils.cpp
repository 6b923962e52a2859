//===- AllocationUtils.cpp - Allocations and their users ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Allocations/AllocationUtils.h"
#include "Analysis/Buffer/BufferLiveIntervals.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::hone;

SmallVector<Operation *> hone::findAllocations(const Targets &targets,
                                               bool includeStack) {
  SmallVector<Operation *> allocations;
  targets.walk([&](Operation *op) {
    if ((isa<memref::AllocOp>(op) ||
         (includeStack && isa<memref::AllocaOp>(op))) &&
        !op->getDiscardableAttr(
            bufferization::BufferizationDialect::kManualDeallocation))
      allocations.push_back(op);
  });
  return allocations;
}

SmallVector<Operation *>
hone::getScopesWithLoops(const Targets &targets,
                         ArrayRef<Operation *> allocations) {
  SetVector<Operation *> scopes;
  for (Operation *allocation : allocations)
    if (allocation->getParentOfType<LoopLikeOpInterface>())
      scopes.insert(targets.getScopeOf(allocation));
  return scopes.takeVector();
}

BufferUsers::BufferUsers(Value buffer) {
  values.insert(buffer);
  for (unsigned next = 0; next < values.size(); ++next)
    for (Operation *user : values[next].getUsers()) {
      OpOperand *source = user->getNumResults() == 1
                              ? getViewSource(user->getResult(0))
                              : nullptr;
      auto select = dyn_cast<SelectLikeOpInterface>(user);
      bool isSame = source ? source->get() == values[next]
                           : select && values.contains(select.getTrueValue()) &&
                                 values.contains(select.getFalseValue());
      if (isSame && user->getNumResults() == 1 &&
          isBuffer(user->getResult(0)) && isMemoryEffectFree(user))
        values.insert(user->getResult(0));
      else
        users.insert(user);
    }
  // A select may have been reached before its other operand.
  users.remove_if([&](Operation *user) {
    return user->getNumResults() == 1 && values.contains(user->getResult(0));
  });
}

bool BufferUsers::onlyWrites(Operation *op,
                             function_ref<bool(Value)> mayRead) const {
  if (op->getNumResults() || op->hasTrait<OpTrait::IsTerminator>() ||
      isa<CallOpInterface>(op))
    return false;
  auto isAllowed = [&](MemoryAccess access) {
    if (access.isOfUnknownMemory() || access.kind == MemoryAccess::Free)
      return false;
    return values.contains(access.value) ||
           (access.kind == MemoryAccess::Read && mayRead(access.value));
  };
  if (!llvm::all_of(getMemoryAccesses(op), isAllowed))
    return false;
  if (isa<linalg::LinalgOp>(op))
    return hasPurePayload(op);
  return !op->getNumRegions() && !mayNotReturn(op) && !isAsynchronous(op);
}

StringRef hone::describeEffects(uint8_t effects) {
  return effects & BufferEffect::Escapes       ? "it escapes"
         : effects & BufferEffect::Returned    ? "it is returned"
         : effects & BufferEffect::Reallocated ? "it is reallocated"
                                               : "";
}

int64_t hone::getAlignment(Operation *allocation) {
  constexpr uint64_t kMallocAlignment = 16;
  auto requested = allocation->getAttrOfType<IntegerAttr>("alignment");
  uint64_t elementBytes =
      getElementSizeInBytes(getElementTypeOrSelf(allocation->getResult(0)),
                            allocation)
          .value_or(1);
  return std::max<uint64_t>(
      {requested ? requested.getValue().getZExtValue() : 1, kMallocAlignment,
       llvm::PowerOf2Ceil(elementBytes)});
}

Operation *hone::replaceWithView(Rewriter &rewriter, Operation *allocation,
                                 Value bytes, int64_t offset) {
  rewriter.setInsertionPoint(allocation);
  Location loc = allocation->getLoc();
  Value shift = arith::ConstantIndexOp::create(rewriter, loc, offset);
  auto view =
      memref::ViewOp::create(rewriter, loc, allocation->getResult(0).getType(),
                             bytes, shift, allocation->getOperands());
  rewriter.remapHandles(allocation, view);
  rewriter.replaceOp(allocation, view);
  return view;
}

void hone::collectDeallocs(const BufferAnalysis &analysis, BitVector &chosen,
                           function_ref<void(BaseId, StringRef)> reject,
                           SetVector<Operation *> &deallocs) {
  const BufferOrigins &origins = analysis.origins;
  BitVector hasDealloc(origins.size()), hasOtherHeap(origins.size());
  for (BaseId base : llvm::seq(origins.size())) {
    ComponentId component = origins[base].component;
    if (!chosen[base] && (origins[base].ownOrigins &
                          (BufferOrigins::Heap | BufferOrigins::Unknown)))
      hasOtherHeap.set(component);
    if (origins[base].kind == BufferOrigins::Argument &&
        (analysis.uses.getEffects(base) & BufferEffect::Freed))
      hasOtherHeap.set(component);
    for (BufferUses::Use use : analysis.uses[base]) {
      if (use.kind != BufferUses::Free && use.kind != BufferUses::MayFree)
        continue;
      hasDealloc.set(component);
      if (use.kind == BufferUses::MayFree || !isa<memref::DeallocOp>(use.op))
        hasOtherHeap.set(component);
    }
  }
  for (BaseId base : llvm::seq(origins.size())) {
    if (!chosen[base] || !hasDealloc[origins[base].component] ||
        !hasOtherHeap[origins[base].component])
      continue;
    chosen.reset(base);
    reject(base,
           "what frees it is no 'memref.dealloc', or frees other buffers too");
  }
  BitVector aliases = chosen;
  origins.propagateForward(aliases);
  for (BaseId base : aliases.set_bits())
    for (BufferUses::Use use : analysis.uses[base])
      if (use.kind == BufferUses::Free)
        deallocs.insert(use.op);
}

void hone::eraseDeallocs(Rewriter &rewriter, ArrayRef<Operation *> deallocs) {
  SmallVector<Value> operands;
  for (Operation *dealloc : deallocs) {
    Operation *guard =
        isConditionalDealloc(dealloc) ? dealloc->getParentOp() : nullptr;
    Value buffer = dealloc->getOperand(0);
    if (!guard || buffer.getParentBlock() != dealloc->getBlock())
      operands.push_back(buffer);
    rewriter.eraseOp(dealloc);
    if (guard && isOpTriviallyDead(guard)) {
      operands.push_back(guard->getOperand(0));
      rewriter.eraseOp(guard);
    }
  }
  eraseUnusedProducers(rewriter, operands);
}

/// The operand that gives the size of `buffer` in `dimension`, if it has one.
static Value getSizeOperand(Value buffer, int64_t dimension) {
  Operation *op = buffer.getDefiningOp();
  auto type = dyn_cast<MemRefType>(buffer.getType());
  return isa_and_present<memref::AllocOp, memref::AllocaOp>(op) &&
                 type.isDynamicDim(dimension)
             ? op->getOperand(type.getDynamicDimIndex(dimension))
             : nullptr;
}

void hone::foldCarriedSizes(Rewriter &rewriter,
                            ArrayRef<Operation *> allocations) {
  for (Operation *allocation : allocations) {
    for (unsigned index : llvm::seq(allocation->getNumOperands())) {
      auto dim = allocation->getOperand(index).getDefiningOp<memref::DimOp>();
      auto iterArg = dim ? dyn_cast<BlockArgument>(dim.getSource()) : nullptr;
      auto type = iterArg ? dyn_cast<MemRefType>(iterArg.getType()) : nullptr;
      int64_t dimension = type ? dim.getConstantIndex().value_or(-1) : -1;
      if (dimension < 0 || dimension >= type.getRank() ||
          getControlFlowKind(iterArg.getOwner()->getParentOp()) !=
              ControlFlowKind::ForLoop)
        continue;
      auto loop = cast<LoopLikeOpInterface>(iterArg.getOwner()->getParentOp());
      Value init = loop.getTiedLoopInit(iterArg)->get(),
            yielded = loop.getTiedLoopYieldedValue(iterArg)->get();
      Value size = getSizeOperand(init, dimension),
            next = getSizeOperand(yielded, dimension);
      auto nextDim = next ? next.getDefiningOp<memref::DimOp>() : nullptr;
      if (!(size && next == size) &&
          !(nextDim && nextDim.getSource() == iterArg &&
            nextDim.getConstantIndex() == dimension))
        continue;
      rewriter.setInsertionPoint(loop);
      if (!size)
        size = memref::DimOp::create(rewriter, dim.getLoc(), init, dimension);
      // The other sizes of the iter_arg go too, or they would hide the next
      // fold.
      for (Operation *user : llvm::make_early_inc_range(iterArg.getUsers()))
        if (auto other = dyn_cast<memref::DimOp>(user);
            other && other.getConstantIndex() == dimension)
          rewriter.replaceOp(other, size);
    }
  }
}
