//===- StoreForwarding.cpp - Forwards and erases stores -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Transforms/EliminateCopies/CopyEliminator.h"
#include "mlir/Dialect/Affine/IR/AffineMemoryOpInterfaces.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::hone;

/// The most recent stores that are remembered, which keeps a block linear.
static constexpr size_t kMaxTrackedStores = 64;

namespace {
/// A load or a store of one value, which accesses all of its location.
struct ValueAccess {
  Operation *op = nullptr;
  MemoryLocation location = {};
  Value value = nullptr;
  /// The order of the elements of a vector; null if it is that of the memory.
  AffineMap permutation = {};
  bool isStore = false;
};

class StoreForwarder {
public:
  explicit StoreForwarder(CopyEliminationState &state)
      : state(state), accesses(state.accesses) {}

  /// `available` are the stores whose value is in memory when `block` starts.
  void forwardInBlock(Block &block, SmallVector<ValueAccess> available);

private:
  ValueAccess getValueAccess(Operation *op);
  std::optional<MemoryLocation> getOverwrittenLocation(Operation *op);
  void eraseDeadStores(Block &block);

  CopyEliminationState &state;
  MemRefAccesses &accesses;
};
} // namespace

/// Whether each lane of `transfer` accesses memory.
static bool accessesAllLanes(VectorTransferOpInterface transfer) {
  return !transfer.getMask() && !isa<vector::MaskOp>(transfer->getParentOp()) &&
         !transfer.hasOutOfBoundsDim();
}

/// Whether `load` gets the elements that `store` wrote, in the same order.
static bool isLoadOfStore(const ValueAccess &load, const ValueAccess &store) {
  if (load.location != store.location || load.permutation != store.permutation)
    return false;
  if (load.value.getType() == store.value.getType())
    return !load.permutation || store.op->getOperand(1).getType() ==
                                    load.op->getOperand(0).getType();
  // They may differ in unit dimensions.
  auto loaded = dyn_cast<VectorType>(load.value.getType()),
       stored = dyn_cast<VectorType>(store.value.getType());
  return !load.permutation && loaded && stored && !loaded.isScalable() &&
         !stored.isScalable() &&
         loaded.getNumElements() == stored.getNumElements() &&
         loaded.getElementType() == stored.getElementType();
}

ValueAccess StoreForwarder::getValueAccess(Operation *op) {
  bool isStore = isa<memref::StoreOp, vector::StoreOp, vector::TransferWriteOp,
                     affine::AffineWriteOpInterface>(op);
  if (!isStore && !isa<memref::LoadOp, vector::LoadOp, vector::TransferReadOp,
                       affine::AffineReadOpInterface>(op))
    return {};
  OpOperand &memref = op->getOpOperand(isStore);
  Value value = isStore ? op->getOperand(0) : op->getResult(0);
  auto transfer = dyn_cast<VectorTransferOpInterface>(op);
  // A forwarded memref would flow where no analysis has seen it.
  if (!isBuffer(memref.get()) || isBuffer(value) || !getAccessedSlice(memref) ||
      (transfer && (!accessesAllLanes(transfer) ||
                    accesses.maySelfOverlap(accesses.getLocation(memref)))))
    return {};
  AffineMap permutation =
      transfer && !transfer.getPermutationMap().isMinorIdentity()
          ? transfer.getPermutationMap()
          : AffineMap();
  return {op, accesses.getLocation(memref), value, permutation, isStore};
}

void StoreForwarder::forwardInBlock(Block &block,
                                    SmallVector<ValueAccess> available) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    ValueAccess access = getValueAccess(&op);
    if (access.op && !access.isStore) {
      auto *store = llvm::find_if(available, [&](const ValueAccess &other) {
        return isLoadOfStore(access, other);
      });
      if (store != available.end() && state.mayEdit(&op)) {
        state.report.addPassedRemark(&op,
                                     "replaced a load by the stored value");
        state.rewriter.setInsertionPoint(&op);
        Value stored = store->value;
        if (stored.getType() != access.value.getType())
          stored = vector::ShapeCastOp::create(state.rewriter, op.getLoc(),
                                               access.value.getType(), stored);
        state.rewriter.replaceValue(access.value, stored);
        state.deferErasure(&op);
      }
      continue;
    }
    accesses.startSearch();
    auto dropClobbered = [&](MemoryAccess::Kind kind, MemoryLocation location) {
      if (kind != MemoryAccess::Read)
        llvm::erase_if(available, [&](const ValueAccess &store) {
          return accesses.mayOverlap(store.location, location);
        });
      return !available.empty();
    };
    if (!available.empty() && !accesses.visitAccesses(&op, dropClobbered))
      available.clear();
    if (access.op) {
      if (available.size() == kMaxTrackedStores)
        available.erase(available.begin());
      available.push_back(access);
    }
    // What no op in the regions clobbers is available throughout them.
    if (op.getNumRegions() && !op.hasTrait<OpTrait::IsIsolatedFromAbove>() &&
        !isTransformOp(&op) && !isa<vector::MaskOp>(op))
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          if (mayHaveSSADominance(region))
            forwardInBlock(nested, isSequential(&op)
                                       ? available
                                       : SmallVector<ValueAccess>());
  }
  eraseDeadStores(block);
}

OpOperand *hone::getOverwrittenOperand(Operation *op) {
  if (isa<memref::CopyOp>(op))
    return &op->getOpOperand(1);
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  OpOperand *init = linalgOp && linalgOp.getNumDpsInits() == 1
                        ? linalgOp.getDpsInitOperand(0)
                        : nullptr;
  return init && isBuffer(init->get()) && !isReadByPayload(*init) &&
                 !mayWritePartially(*init) && hasPurePayload(op)
             ? init
             : nullptr;
}

/// What `op` overwrites, if that is its only effect but to read.
std::optional<MemoryLocation>
StoreForwarder::getOverwrittenLocation(Operation *op) {
  if (ValueAccess access = getValueAccess(op); access.isStore)
    return access.location;
  OpOperand *destination = getOverwrittenOperand(op);
  return destination ? std::optional(accesses.getLocation(destination->get()))
                     : std::nullopt;
}

void StoreForwarder::eraseDeadStores(Block &block) {
  // The locations that are overwritten before anything can read them.
  SmallVector<MemoryLocation> overwritten;
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    std::optional<MemoryLocation> written = getOverwrittenLocation(&op);
    if (written && state.mayEdit(&op) &&
        llvm::any_of(overwritten, [&](MemoryLocation later) {
          return accesses.contains(later, *written);
        })) {
      state.report.addPassedRemark(
          &op, "erased a store that is overwritten before any read");
      state.deferErasure(&op);
      continue;
    }
    if (written && overwritten.size() == kMaxTrackedStores)
      overwritten.erase(overwritten.begin());
    if (written)
      overwritten.push_back(*written);
    auto dropRead = [&](MemoryAccess::Kind kind, MemoryLocation location) {
      if (kind == MemoryAccess::Read)
        llvm::erase_if(overwritten, [&](MemoryLocation later) {
          return accesses.mayOverlap(later, location);
        });
      return !overwritten.empty();
    };
    accesses.startSearch();
    if (!overwritten.empty() && !accesses.visitAccesses(&op, dropRead))
      overwritten.clear();
  }
}

void hone::forwardStores(CopyEliminationState &state, Operation *scope) {
  for (Region &region : scope->getRegions())
    for (Block &block : region)
      if (mayHaveSSADominance(region))
        StoreForwarder(state).forwardInBlock(block, {});
}
