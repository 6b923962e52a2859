//===- BufferBuilder.cpp - Allocations and views --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/BufferBuilder.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "hone/Interfaces/BufferCallbacks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/AllocationOpInterface.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

SmallVector<OpFoldResult> hone::getBufferSizes(OpBuilder &builder, Location loc,
                                               Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  auto subview = buffer.getDefiningOp<memref::SubViewOp>();
  return llvm::map_to_vector(
      llvm::seq(type.getRank()), [&](int64_t dim) -> OpFoldResult {
        if (!type.isDynamicDim(dim))
          return builder.getIndexAttr(type.getDimSize(dim));
        if (subview)
          return subview.getSizes()[type.getDynamicDimIndex(dim)];
        return builder.createOrFold<memref::DimOp>(loc, buffer, dim);
      });
}

Value BufferBuilder::allocate(MemRefType type, ValueRange dynamicSizes,
                              Storage storage) {
  assert(dynamicSizes.size() == type.getNumDynamicDims() &&
         "expected one size for each dynamic dimension");
  IntegerAttr attr = alignment ? builder.getI64IntegerAttr(alignment) : nullptr;
  if (storage == Stack)
    return memref::AllocaOp::create(builder, loc, type, dynamicSizes, attr);
  if (const auto &callback = getBufferCallbacks(loc.getContext()).allocate;
      callback && storage == Heap)
    if (Value buffer = callback(builder, loc, type, dynamicSizes, alignment)) {
      assert(buffer.getType() == type && "expected a buffer of the given type");
      return buffer;
    }
  return memref::AllocOp::create(builder, loc, type, dynamicSizes, attr);
}

Value BufferBuilder::allocateFlat(OpFoldResult size, Type elementType,
                                  Attribute memorySpace, Storage storage) {
  auto [shape, dynamicSizes] = decomposeMixedValues(size);
  return allocate(MemRefType::get(shape, elementType,
                                  MemRefLayoutAttrInterface(), memorySpace),
                  dynamicSizes, storage);
}

Operation *BufferBuilder::copy(Value source, Value destination,
                               bool useLinalg) {
  for (Value *buffer : {&source, &destination})
    if (auto cast = buffer->getDefiningOp<memref::CastOp>();
        cast && !isa<MemRefType>(cast.getType()))
      *buffer = cast.getSource();
  if (const auto &callback = getBufferCallbacks(loc.getContext()).copy)
    if (Operation *op = callback(builder, loc, source, destination))
      return op;
  if (useLinalg && isa<MemRefType>(source.getType()) &&
      isa<MemRefType>(destination.getType()))
    return linalg::CopyOp::create(builder, loc, source, destination);
  return memref::CopyOp::create(builder, loc, source, destination);
}

bool hone::hasOwnDealloc(Operation *op) {
  return isa<bufferization::AllocationOpInterface, gpu::AllocOp>(op);
}

static Operation *createGpuDealloc(OpBuilder &builder, Location loc,
                                   gpu::AllocOp allocation) {
  Value buffer = allocation.getMemref();
  if (!allocation.getAsyncToken() && !allocation.getHostShared())
    return gpu::DeallocOp::create(builder, loc, Type(), ValueRange(), buffer);
  // Such a program may be lowered as it is, which needs a stream for each op.
  auto type = builder.getType<gpu::AsyncTokenType>();
  Value stream =
      gpu::WaitOp::create(builder, loc, type, ValueRange()).getAsyncToken();
  auto dealloc = gpu::DeallocOp::create(builder, loc, type, stream, buffer);
  gpu::WaitOp::create(builder, loc, Type(), dealloc.getAsyncToken());
  return dealloc;
}

Operation *BufferBuilder::deallocate(Value buffer) {
  // A view with an offset must not be freed itself.
  auto type = dyn_cast<MemRefType>(buffer.getType());
  Operation *origin = buffer.getDefiningOp();
  if (type && !type.getLayout().isIdentity() && type.isStrided() &&
      !isa_and_present<memref::AllocOp>(origin) &&
      !(origin && hasOwnDealloc(origin)))
    buffer = memref::ExtractStridedMetadataOp::create(builder, loc, buffer)
                 .getBaseBuffer();
  if (const auto &callback = getBufferCallbacks(loc.getContext()).deallocate)
    if (Operation *op = callback(builder, loc, buffer))
      return op;
  if (auto allocator =
          dyn_cast_if_present<bufferization::AllocationOpInterface>(origin))
    if (std::optional<Operation *> dealloc =
            allocator.buildDealloc(builder, buffer))
      return *dealloc;
  if (auto allocation = dyn_cast_if_present<gpu::AllocOp>(origin))
    return createGpuDealloc(builder, loc, allocation);
  return memref::DeallocOp::create(builder, loc, buffer);
}

/// Allocates a flat buffer that is long enough, and views it as `type`. No
/// `memref.alloc` with a strided layout lowers.
Value BufferBuilder::allocateStrided(MemRefType type,
                                     ArrayRef<OpFoldResult> sizes) {
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  AffineExpr extent, size, stride;
  bindSymbols(builder.getContext(), extent, size, stride);
  auto extend = [&](OpFoldResult from, OpFoldResult count, OpFoldResult step) {
    return affine::makeComposedFoldedAffineMax(
        builder, loc,
        AffineMap::get(0, 3, {extent, extent + (size - 1) * stride},
                       builder.getContext()),
        {from, count, step});
  };
  auto toValue = [&](OpFoldResult index) {
    return getValueOrCreateConstantIndexOp(builder, loc, index);
  };

  // Each dynamic stride steps over all that the others so far can reach.
  // Negative strides reach `below` elements before the offset.
  SmallVector<OpFoldResult> strides(sizes.size());
  OpFoldResult length = builder.getIndexAttr(1),
               below = builder.getIndexAttr(0);
  for (bool isStatic : {true, false})
    for (int64_t dim : llvm::reverse(llvm::seq(type.getRank()))) {
      if (ShapedType::isStatic(staticStrides[dim]) != isStatic)
        continue;
      OpFoldResult step =
          isStatic ? builder.getIndexAttr(std::abs(staticStrides[dim]))
                   : length;
      strides[dim] = isStatic ? builder.getIndexAttr(staticStrides[dim])
                              : OpFoldResult(toValue(length));
      length = extend(length, sizes[dim], step);
      if (isStatic && staticStrides[dim] < 0)
        below = extend(below, sizes[dim], step);
    }

  OpFoldResult offset = ShapedType::isStatic(staticOffset)
                            ? builder.getIndexAttr(staticOffset)
                            : OpFoldResult(toValue(below));
  length = affine::makeComposedFoldedAffineApply(
      builder, loc, extent + size - stride, {length, offset, below});

  return memref::ReinterpretCastOp::create(
      builder, loc, type,
      allocateFlat(length, type.getElementType(), type.getMemorySpace()),
      offset, sizes, strides);
}

Value BufferBuilder::allocateUnranked(Value source, UnrankedMemRefType type) {
  Value rank = memref::RankOp::create(builder, loc, source);
  Value zero = arith::ConstantIndexOp::create(builder, loc, 0);
  Value one = arith::ConstantIndexOp::create(builder, loc, 1);
  Value shape = allocateFlat(rank, builder.getIndexType(), nullptr);
  auto count = scf::ForOp::create(
      builder, loc, zero, rank, one, one,
      [&](OpBuilder &body, Location, Value dim, ValueRange product) {
        Value size = memref::DimOp::create(body, loc, source, dim);
        memref::StoreOp::create(body, loc, size, shape, dim);
        Value next = arith::MulIOp::create(body, loc, product[0], size);
        scf::YieldOp::create(body, loc, next);
      });

  Value buffer = memref::ReshapeOp::create(builder, loc, type,
                                           allocateFlat(count.getResult(0),
                                                        type.getElementType(),
                                                        type.getMemorySpace()),
                                           shape);
  deallocate(shape);
  return buffer;
}

Operation *hone::createFill(OpBuilder &builder, Location loc,
                            OpFoldResult element, Value destination) {
  auto scalar = dyn_cast<Value>(element);
  if (!scalar)
    scalar = arith::ConstantOp::create(
        builder, loc, cast<TypedAttr>(cast<Attribute>(element)));
  return linalg::FillOp::create(builder, loc, scalar, destination);
}

bool hone::canAllocate(BaseMemRefType type) {
  auto ranked = dyn_cast<MemRefType>(type);
  return !ranked || hasStrides(ranked) ||
         ranked.getLayout().getAffineMap().getNumSymbols() == 0;
}

Value BufferBuilder::allocateLike(Value source, BaseMemRefType type) {
  assert(canAllocate(type) && "expected a layout without free symbols");
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked) {
    auto cast = source.getDefiningOp<memref::CastOp>();
    if (cast && isa<UnrankedMemRefType>(source.getType()))
      source = cast.getSource();
    if (isa<UnrankedMemRefType>(source.getType()))
      return allocateUnranked(source, llvm::cast<UnrankedMemRefType>(type));
    return memref::CastOp::create(
        builder, loc, type,
        allocateLike(source,
                     getIdentityType(source.getType(), type.getMemorySpace())));
  }

  // Only the sizes that `type` leaves open are taken from the source.
  SmallVector<OpFoldResult> sizes;
  if (isa<MemRefType>(source.getType()) && !ranked.hasStaticShape())
    sizes = getBufferSizes(builder, loc, source);
  sizes.resize(ranked.getRank());
  for (auto [dim, size] : llvm::enumerate(sizes))
    if (!ranked.isDynamicDim(dim))
      size = builder.getIndexAttr(ranked.getDimSize(dim));
    else
      size = size ? getValueOrCreateConstantIndexOp(builder, loc, size)
                  : memref::DimOp::create(builder, loc, source, dim);

  SmallVector<Value> dynamicSizes = decomposeMixedValues(sizes).second;
  if (ranked.getLayout().isIdentity() || !ranked.isStrided())
    return allocate(ranked, dynamicSizes);
  auto dense = cast<MemRefType>(getIdentityType(type, type.getMemorySpace()));
  return isAlwaysCastable(dense, type) ? allocate(dense, dynamicSizes)
                                       : allocateStrided(ranked, sizes);
}

OpFoldResult hone::legalizeSliceOffset(OpBuilder &builder, Location loc,
                                       OpFoldResult offset,
                                       int64_t dimensionSize) {
  if (ShapedType::isStatic(dimensionSize) &&
      getConstantIntValue(offset) >= dimensionSize)
    return getValueOrCreateConstantIndexOp(builder, loc, offset);
  return offset;
}
