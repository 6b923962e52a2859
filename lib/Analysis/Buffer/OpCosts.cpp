//===- OpCosts.cpp - What one execution of an op costs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/OpCosts.h"
#include "Analysis/Buffer/BufferOrigins.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Support/IndexBounds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::hone;

Amount Amount::operator+(Amount other) const {
  if (unknownOp || other.unknownOp)
    return unknownOp ? *this : other;
  Amount sum{0, isExact && other.isExact};
  return llvm::AddOverflow(value, other.value, sum.value)
             ? Amount{INT64_MAX, false}
             : sum;
}

Amount Amount::operator*(Amount other) const {
  if (isZero() || other.isZero())
    return {};
  if (unknownOp || other.unknownOp)
    return unknownOp ? *this : other;
  Amount product{0, isExact && other.isExact};
  return llvm::MulOverflow(value, other.value, product.value)
             ? Amount{INT64_MAX, false}
             : product;
}

Amount Amount::join(Amount other) const {
  if (unknownOp || other.unknownOp)
    return unknownOp ? *this : other;
  return {std::max(value, other.value),
          isExact && other.isExact && value == other.value};
}

bool hone::isInMemorySpace(Type type, std::optional<Attribute> memorySpace) {
  if (!memorySpace)
    return true;
  auto buffer = dyn_cast<BaseMemRefType>(type);
  // A type drops the default space, and integers of any width name one space.
  auto getNumber = [](Attribute space) {
    return space ? getConstantIntValue(space) : 0;
  };
  return buffer &&
         (buffer.getMemorySpace() == *memorySpace ||
          (getNumber(*memorySpace) &&
           getNumber(*memorySpace) == getNumber(buffer.getMemorySpace())));
}

static Amount getBound(OpFoldResult size, Operation *op, StringRef cause) {
  std::optional<int64_t> bound = getUpperBound(size);
  return bound ? Amount{std::max<int64_t>(*bound, 0),
                        getConstantIntValue(size).has_value()}
               : Amount::getUnknown(op, cause);
}

static Amount getElementBytes(Type type, Operation *op) {
  std::optional<int64_t> bytes = getElementSizeInBytes(type, op);
  return bytes ? Amount{*bytes}
               : Amount::getUnknown(op,
                                    "the size of an element type is not known");
}

Amount hone::getBufferBytes(Value buffer, Operation *op) {
  constexpr StringLiteral kCause = "the size of a buffer is dynamic";
  Amount bytes = getElementBytes(getElementTypeOrSelf(buffer), op);
  constexpr unsigned kMaxViews = 64;
  for (unsigned steps = 0; steps < kMaxViews; ++steps) {
    auto type = cast<BaseMemRefType>(buffer.getType());
    Operation *source = buffer.getDefiningOp();
    SmallVector<Value> sizes;
    if (auto subview = dyn_cast_or_null<memref::SubViewOp>(source))
      sizes = subview.getSizes();
    else if (auto view = dyn_cast_or_null<memref::ViewOp>(source))
      sizes = view.getSizes();
    else if (isa_and_present<memref::AllocOp, memref::AllocaOp>(source))
      sizes = source->getOperands().take_front(type.getNumDynamicDims());
    else if (isa_and_present<memref::ReallocOp>(source))
      sizes = source->getOperands().drop_front();
    if (type.hasRank() && sizes.size() == type.getNumDynamicDims()) {
      for (int64_t size : type.getShape())
        bytes = bytes * Amount{ShapedType::isStatic(size) ? size : 1};
      for (Value size : sizes)
        bytes = bytes * getBound(size, op, kCause);
      return bytes;
    }
    // These keep the number of elements.
    if (!isa_and_present<memref::CastOp, memref::ExpandShapeOp,
                         memref::CollapseShapeOp, memref::TransposeOp,
                         bufferization::CloneOp>(source))
      break;
    buffer = source->getOperand(0);
  }
  return Amount::getUnknown(op, kCause);
}

/// Whether `op` stores what a load has just given, as a lowered copy does.
static bool storesLoadedValue(Operation *op) {
  return isa<memref::StoreOp, affine::AffineStoreOp, vector::StoreOp,
             vector::TransferWriteOp>(op) &&
         isBuffer(op->getOperand(1)) &&
         isa_and_present<memref::LoadOp, affine::AffineLoadOp, vector::LoadOp,
                         vector::TransferReadOp>(
             op->getOperand(0).getDefiningOp());
}

Value hone::getCopyDestination(Operation *op) {
  Value destination;
  if (isa<bufferization::CloneOp, memref::ReallocOp>(op))
    destination = op->getResult(0);
  else if (isa<memref::CopyOp, linalg::CopyOp, linalg::PackOp,
               linalg::UnPackOp>(op) ||
           getCopyMap(op) || storesLoadedValue(op))
    destination = op->getOperand(1);
  else if (auto dma = dyn_cast<memref::DmaStartOp>(op))
    destination = dma.getDstMemRef();
  else if (auto copy = dyn_cast<gpu::MemcpyOp>(op))
    destination = copy.getDst();
  else if (auto copy = dyn_cast<nvgpu::DeviceAsyncCopyOp>(op))
    destination = copy.getDst();
  return destination && isBuffer(destination) ? destination : nullptr;
}

static Amount getCopiedBytes(Operation *op, Value destination) {
  Amount element = getElementBytes(getElementTypeOrSelf(destination), op);
  if (auto dma = dyn_cast<memref::DmaStartOp>(op))
    return element * getBound(dma.getNumElements(), op,
                              "the size of a transfer is dynamic");
  if (auto copy = dyn_cast<nvgpu::DeviceAsyncCopyOp>(op))
    return element * Amount{copy.getDstElements().getSExtValue()};
  if (storesLoadedValue(op)) {
    auto vector = dyn_cast<VectorType>(op->getOperand(0).getType());
    if (!vector)
      return element;
    if (vector.isScalable())
      return Amount::getUnknown(op, "a vector is scalable");
    // A transfer may be masked, or end early.
    auto transfer = dyn_cast<vector::TransferWriteOp>(op);
    return getElementBytes(vector.getElementType(), op) *
           Amount{vector.getNumElements(),
                  !transfer || (!transfer.getMask() && !transfer.isMasked() &&
                                !transfer.hasOutOfBoundsDim())};
  }
  Amount bytes = getBufferBytes(destination, op);
  // A realloc copies only if it grows.
  if (isa<memref::ReallocOp>(op))
    return bytes * Amount{1, false};
  if (!bytes.isExact && isPlainCopy(op))
    if (Amount ofSource = getBufferBytes(op->getOperand(0), op);
        !ofSource.unknownOp &&
        (bytes.unknownOp || ofSource.value <= bytes.value))
      return ofSource;
  return bytes;
}

Amount hone::getOwnCost(Figure metric, Operation *op,
                        std::optional<Attribute> memorySpace) {
  if (metric == Figure::CopiedBytes) {
    Value destination = getCopyDestination(op);
    return destination && isInMemorySpace(destination.getType(), memorySpace)
               ? getCopiedBytes(op, destination)
               : Amount();
  }
  Amount total;
  for (Value buffer : llvm::make_filter_range(op->getResults(), isBuffer)) {
    if (getAllocationKind(buffer) != (metric == Figure::StackBytes
                                          ? BufferOrigins::Stack
                                          : BufferOrigins::Heap) ||
        !isInMemorySpace(buffer.getType(), memorySpace))
      continue;
    Amount cost{1};
    if (metric != Figure::AllocCalls) {
      // A layout may have gaps.
      auto type = dyn_cast<MemRefType>(buffer.getType());
      std::optional<int64_t> bytes = getSizeInBytes(buffer.getType(), op);
      cost = bytes ? Amount{*bytes}
             : type && type.getLayout().isIdentity()
                 ? getBufferBytes(buffer, op)
                 : Amount::getUnknown(op,
                                      "the layout of an allocation is dynamic");
    }
    total = total + cost * Amount{1, !isa<memref::ReallocOp>(op)};
  }
  return total;
}

Amount hone::getTripCount(Operation *op) {
  constexpr StringLiteral kCause = "a trip count is not known";
  if (getControlFlowKind(op) == ControlFlowKind::Conditional ||
      isa<memref::AllocaScopeOp, vector::MaskOp>(op))
    return {1};
  Amount count{1};
  auto countThreads = [&](auto launch) {
    for (gpu::KernelDim3 sizes : {launch.getGridSizeOperandValues(),
                                  launch.getBlockSizeOperandValues()})
      for (Value size : {sizes.x, sizes.y, sizes.z})
        count = count * getBound(size, op, kCause);
    return count;
  };
  if (auto launch = dyn_cast<gpu::LaunchOp>(op))
    return countThreads(launch);
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
    return countThreads(launch);
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op)) {
    for (int64_t size : linalgOp.getStaticLoopRanges())
      count =
          count * (ShapedType::isStatic(size) ? Amount{size}
                                              : Amount::getUnknown(op, kCause));
    return count;
  }
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!loop)
    return Amount::getUnknown(op, kCause);
  std::optional<SmallVector<OpFoldResult>> lower = loop.getLoopLowerBounds(),
                                           upper = loop.getLoopUpperBounds(),
                                           steps = loop.getLoopSteps();
  if (!lower || !upper || !steps)
    return Amount::getUnknown(op, kCause);
  for (auto [from, to, stride] : llvm::zip_equal(*lower, *upper, *steps)) {
    std::optional<int64_t> start = getConstantIntValue(from),
                           step = getConstantIntValue(stride),
                           end = getUpperBound(to);
    // A negative bound may be a large unsigned one.
    bool isUnsigned = op->hasAttr("unsignedCmp");
    int64_t length;
    if (!start || !end || step.value_or(0) <= 0 ||
        llvm::SubOverflow(*end, *start, length) ||
        (isUnsigned &&
         (*start < 0 || getConstantIntValue(to).value_or(-1) < 0)))
      count = count * Amount::getUnknown(op, kCause);
    else
      count =
          count *
          Amount{std::max<int64_t>(llvm::divideCeilSigned(length, *step), 0),
                 getConstantIntValue(to).has_value()};
  }
  return count;
}
