//===- KernelMemory.cpp - The memory behind memrefs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Device/KernelMemory.h"
#include "Analysis/Device/Mapping.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::hone;

/// A memref that is reached from more values counts as one of unknown origin.
static constexpr size_t kMaxSourceValues = 256;

KernelMemory::KernelMemory(Operation *kernel)
    : kernel(kernel),
      isMapped(isa<scf::ForallOp>(kernel) || hasMappedLoops(kernel)),
      flow(kernel, llvm::IsaPred<BaseMemRefType>), outerAccesses(kernel) {}

ArrayRef<KernelMemory::Extent> KernelMemory::getExtents(Value memref) {
  auto [entry, isNew] = extents.try_emplace(memref.getAsOpaquePointer());
  SmallVector<Extent, 1> &found = entry->second;
  if (!isNew)
    return found;
  // Each entry is a value, and the bytes of it that `memref` may refer to. An
  // end of `kAll` stands for all of them, and `kBeyond` for all of its root.
  constexpr int64_t kAll = INT64_MAX, kBeyond = -1;
  SetVector<std::tuple<Value, int64_t, int64_t>> reached;
  reached.insert({memref, 0, kAll});
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached.size() > kMaxSourceValues)
      return found = {Extent{nullptr}};
    auto [value, begin, end] = reached[next];
    OpOperand *source = getViewSource(value);
    if (source && isBuffer(source->get())) {
      Operation *op = source->getOwner();
      auto view = dyn_cast<memref::ViewOp>(op);
      std::optional<int64_t> shift =
          view ? getConstantIntValue(view.getByteShift()) : std::nullopt;
      std::optional<int64_t> size =
          end != kAll ? end : getSizeInBytes(value.getType(), op);
      if (end == kBeyond || isa<memref::ReinterpretCastOp>(op))
        reached.insert({source->get(), 0, kBeyond});
      else if (shift >= 0 && size && *size < kAll - *shift)
        reached.insert({source->get(), *shift + begin, *shift + *size});
      else
        reached.insert({source->get(), 0, kAll});
    } else if (!source && flow.isForwarded(value)) {
      for (const FlowEdge &edge : flow.getIncoming(value))
        reached.insert({edge.from->get(), begin, end});
    } else {
      found.push_back({value, begin, end == kBeyond ? kAll : end});
    }
  }
  return found;
}

bool KernelMemory::isDefinedInKernel(Value root) const {
  return kernel->isAncestor(root.getParentBlock()->getParentOp());
}

bool KernelMemory::isPrivateRoot(Value root) const {
  if (!root || isInPrivateMemory(root))
    return root != nullptr;
  Operation *op = root.getDefiningOp();
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(op) ||
      cast<MemRefType>(root.getType()).getMemorySpace() ||
      !isDefinedInKernel(root))
    return false;
  scf::ForallOp loop = getEnclosingMappedLoop(op);
  return !isMapped || (loop && getMappingLevel(loop) == MappingLevel::Thread);
}

bool KernelMemory::isPrivate(Value memref) {
  return llvm::all_of(getExtents(memref), [&](const Extent &extent) {
    return isPrivateRoot(extent.root);
  });
}

bool KernelMemory::mayBeWorkgroup(Value memref) {
  return llvm::any_of(getExtents(memref), [&](const Extent &extent) {
    if (!extent.root)
      return true;
    // A generic pointer of unknown origin may point to any memory.
    auto type = cast<BaseMemRefType>(extent.root.getType());
    return type.getMemorySpace()
               ? mayBeWorkgroupMemory(type) && !isInPrivateMemory(extent.root)
               : extent.root.getDefiningOp() &&
                     isDefinedInKernel(extent.root) &&
                     !getIdentity(extent.root);
  });
}

const void *KernelMemory::getIdentity(Value root) const {
  Operation *op = root.getDefiningOp();
  // A global of no bytes is another name for the dynamic shared memory.
  if (auto global = dyn_cast_if_present<memref::GetGlobalOp>(op);
      global && global.getType().getNumElements())
    return global.getNameAttr().getAsOpaquePointer();
  if (isa_and_present<memref::GetGlobalOp, gpu::DynamicSharedMemoryOp>(op))
    return kernel;
  ArrayRef<BlockArgument> attributions;
  if (auto launch = dyn_cast<gpu::LaunchOp>(kernel))
    attributions = launch.getWorkgroupAttributions();
  else if (auto function = dyn_cast<gpu::GPUFuncOp>(kernel))
    attributions = function.getWorkgroupAttributions();
  return isa_and_present<memref::AllocOp, memref::AllocaOp>(op) ||
                 llvm::is_contained(attributions, root)
             ? root.getAsOpaquePointer()
             : nullptr;
}

bool KernelMemory::mayOverlap(const Extent &lhs, const Extent &rhs) {
  if (!lhs.root || !rhs.root)
    return true;
  if (isPrivateRoot(lhs.root) != isPrivateRoot(rhs.root))
    return false;
  const void *left = getIdentity(lhs.root), *right = getIdentity(rhs.root);
  if (left && right)
    return left == right && lhs.begin < rhs.end && rhs.begin < lhs.end;
  // An op in a loop may give another buffer each time.
  auto isUnknown = [&](Value root, const void *identity) {
    return !identity && isDefinedInKernel(root) &&
           !(isa<BlockArgument>(root) &&
             root.getParentBlock() == &kernel->getRegion(0).front());
  };
  if (isUnknown(lhs.root, left) || isUnknown(rhs.root, right))
    return true;
  if (lhs.root == rhs.root)
    return lhs.begin < rhs.end && rhs.begin < lhs.end;
  if (isInWorkgroupMemory(lhs.root) || isInWorkgroupMemory(rhs.root))
    return isInWorkgroupMemory(lhs.root) && isInWorkgroupMemory(rhs.root);
  return outerAccesses.mayOverlap(outerAccesses.getLocation(lhs.root),
                                  outerAccesses.getLocation(rhs.root));
}

bool KernelMemory::mayOverlap(Value lhs, Value rhs) {
  ArrayRef<Extent> others = getExtents(rhs);
  return llvm::any_of(getExtents(lhs), [&](const Extent &extent) {
    return llvm::any_of(
        others, [&](const Extent &other) { return mayOverlap(extent, other); });
  });
}

bool KernelMemory::areRotatingBuffers(BlockArgument lhs, BlockArgument rhs) {
  Block *body = lhs.getOwner();
  if (getControlFlowKind(body->getParentOp()) != ControlFlowKind::ForLoop)
    return false;
  auto loop = cast<LoopLikeOpInterface>(body->getParentOp());
  for (DenseSet<std::pair<Value, Value>> visited;
       visited.insert({lhs, rhs}).second;) {
    if (!lhs || !rhs || lhs.getOwner() != body || rhs.getOwner() != body ||
        visited.size() > kMaxSourceValues ||
        mayOverlap(loop.getTiedLoopInit(lhs)->get(),
                   loop.getTiedLoopInit(rhs)->get()))
      return false;
    lhs = dyn_cast<BlockArgument>(loop.getTiedLoopYieldedValue(lhs)->get());
    rhs = dyn_cast<BlockArgument>(loop.getTiedLoopYieldedValue(rhs)->get());
  }
  return true;
}
