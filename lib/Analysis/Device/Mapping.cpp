//===- Mapping.cpp - The mapped loops of any kernel -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Device/Mapping.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::hone;

MappingLevel hone::getMappingLevel(Operation *op) {
  auto loop = dyn_cast<scf::ForallOp>(op);
  if (!loop || !loop.getMapping())
    return MappingLevel::None;
  for (Attribute mapping : *loop.getMapping()) {
    if (isa<gpu::GPUBlockMappingAttr>(mapping))
      return MappingLevel::Block;
    if (isa<gpu::GPUWarpMappingAttr, gpu::GPUWarpgroupMappingAttr>(mapping))
      return MappingLevel::Warp;
    if (isa<gpu::GPUThreadMappingAttr, gpu::GPULaneMappingAttr>(mapping))
      return MappingLevel::Thread;
  }
  return MappingLevel::None;
}

scf::ForallOp hone::getEnclosingMappedLoop(Operation *op) {
  while ((op = op->getParentOp()))
    if (isMappedWithinBlock(op))
      return cast<scf::ForallOp>(op);
  return nullptr;
}

bool hone::hasMappedLoops(Operation *op) {
  return op
      ->walk([&](scf::ForallOp loop) {
        return loop != op && isMappedWithinBlock(loop) ? WalkResult::interrupt()
                                                       : WalkResult::advance();
      })
      .wasInterrupted();
}

int64_t hone::getThreadsPerIteration(scf::ForallOp loop, int64_t warpSize) {
  constexpr int64_t kWarpsPerGroup = 4;
  if (llvm::any_of(*loop.getMapping(),
                   llvm::IsaPred<gpu::GPUWarpgroupMappingAttr>))
    return kWarpsPerGroup * warpSize;
  return getMappingLevel(loop) == MappingLevel::Warp ? warpSize : 1;
}

std::optional<int64_t> hone::getIterationCount(scf::ForallOp loop) {
  auto bounds = getConstantIntValues(loop.getMixedUpperBound());
  if (!bounds || !loop.isNormalized())
    return std::nullopt;
  int64_t count = 1;
  for (int64_t bound : *bounds)
    if (llvm::MulOverflow(count, std::max<int64_t>(bound, 0), count) ||
        count > INT32_MAX)
      return std::nullopt;
  return count;
}

std::optional<std::array<int64_t, 3>> hone::getBlockSize(Operation *kernel) {
  SmallVector<int64_t> sizes;
  if (auto launch = dyn_cast<gpu::LaunchOp>(kernel)) {
    auto [x, y, z] = launch.getBlockSizeOperandValues();
    sizes = getConstantIntValues({x, y, z}).value_or(sizes);
  }
  for (StringRef name : {"known_block_size", "gpu.known_block_size"})
    if (auto known = kernel->getAttrOfType<DenseI32ArrayAttr>(name))
      sizes.assign(known.asArrayRef().begin(), known.asArrayRef().end());
  if (sizes.size() != 3)
    return std::nullopt;
  return std::array{sizes[0], sizes[1], sizes[2]};
}

SmallVector<unsigned> hone::getDistributableDims(Operation *op) {
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  if (!linalgOp || !linalgOp.hasPureBufferSemantics() ||
      !linalgOp.getNumDpsInits() || !hasPurePayload(op) ||
      llvm::any_of(op->getOperandTypes(), [](Type type) {
        auto buffer = dyn_cast<MemRefType>(type);
        return buffer ? !buffer.isStrided() : isa<ShapedType>(type);
      }))
    return {};
  SmallVector<utils::IteratorType> iterators = linalgOp.getIteratorTypesArray();
  // Each operand is indexed by the dimension itself or is independent of it,
  // and no init is independent of it.
  auto isSliceable = [&](unsigned dim) {
    return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
      AffineMap map = linalgOp.getMatchingIndexingMap(&operand);
      return (!linalgOp.isDpsInit(&operand) || map.isFunctionOfDim(dim)) &&
             llvm::all_of(map.getResults(), [&](AffineExpr index) {
               return isa<AffineDimExpr>(index) || !index.isFunctionOfDim(dim);
             });
    });
  };
  SmallVector<unsigned> dims;
  for (AffineExpr index :
       linalgOp.getMatchingIndexingMap(linalgOp.getDpsInitOperand(0))
           .getResults())
    if (auto dim = dyn_cast<AffineDimExpr>(index);
        dim && iterators[dim.getPosition()] == utils::IteratorType::parallel &&
        !llvm::is_contained(dims, dim.getPosition()) &&
        isSliceable(dim.getPosition()))
      dims.push_back(dim.getPosition());
  return dims;
}

bool hone::isDistributable(Operation *op) {
  if (isa<memref::CopyOp>(op))
    return llvm::all_of(op->getOperandTypes(), [](Type type) {
      auto buffer = dyn_cast<MemRefType>(type);
      return buffer && buffer.getRank() && buffer.isStrided();
    });
  return !getDistributableDims(op).empty();
}

static bool isInSpace(Value buffer, gpu::AddressSpace space, int64_t number) {
  Attribute actual = cast<BaseMemRefType>(buffer.getType()).getMemorySpace();
  if (auto integer = dyn_cast_if_present<IntegerAttr>(actual))
    return integer.getValue() == number;
  auto named = dyn_cast_if_present<gpu::AddressSpaceAttr>(actual);
  return named && named.getValue() == space;
}

bool hone::isInWorkgroupMemory(Value buffer) {
  return isInSpace(buffer, gpu::AddressSpace::Workgroup, 3);
}

bool hone::isInPrivateMemory(Value buffer) {
  return isInSpace(buffer, gpu::AddressSpace::Private, 5);
}
