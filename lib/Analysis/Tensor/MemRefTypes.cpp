//===- MemRefTypes.cpp - The layouts of tensors' buffers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/MemRefTypes.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/TensorUseDefGraph.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::hone;

BaseMemRefType hone::getIdentityType(Type shaped, Attribute memorySpace) {
  auto type = cast<ShapedType>(shaped);
  if (!type.hasRank())
    return UnrankedMemRefType::get(type.getElementType(), memorySpace);
  return MemRefType::get(type.getShape(), type.getElementType(),
                         MemRefLayoutAttrInterface(), memorySpace);
}

BaseMemRefType hone::getDynamicType(Type tensor, Attribute memorySpace) {
  return bufferization::getMemRefTypeWithFullyDynamicLayout(
      cast<TensorType>(tensor), memorySpace);
}

bool hone::isByteArray(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer && buffer.getRank() == 1 && buffer.getLayout().isIdentity() &&
         buffer.getElementType().isInteger(8);
}

bool hone::isContiguous(BaseMemRefType type) {
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked || ranked.getLayout().isIdentity() || !ranked.isStrided())
    return ranked && ranked.getLayout().isIdentity();
  // A dynamic stride of a strided layout may have any value.
  SmallVector<int64_t> strides = ranked.getStridesAndOffset().first;
  return ShapedType::isStaticShape(strides) &&
         strides == cast<MemRefType>(getIdentityType(type))
                        .getStridesAndOffset()
                        .first;
}

BaseMemRefType hone::joinLayouts(BaseMemRefType lhs, BaseMemRefType rhs) {
  if (!lhs || !rhs || lhs == rhs || !lhs.hasRank() ||
      lhs.getMemorySpace() != rhs.getMemorySpace())
    return lhs ? lhs : rhs;
  auto left = cast<MemRefType>(lhs), right = cast<MemRefType>(rhs);
  if (!left.isStrided() || !right.isStrided())
    return left.isStrided() ? lhs : rhs;
  auto [strides, offset] = left.getStridesAndOffset();
  auto [otherStrides, otherOffset] = right.getStridesAndOffset();
  for (auto [stride, other] : llvm::zip(strides, otherStrides))
    if (stride != other)
      stride = ShapedType::kDynamic;
  if (offset != otherOffset)
    offset = ShapedType::kDynamic;
  return MemRefType::Builder(left).setLayout(
      StridedLayoutAttr::get(lhs.getContext(), offset, strides));
}

bool hone::isAlwaysCastable(BaseMemRefType from, BaseMemRefType to) {
  if (from == to)
    return true;
  if (!memref::CastOp::areCastCompatible(Type(from), Type(to)))
    return false;
  auto source = dyn_cast<MemRefType>(from), target = dyn_cast<MemRefType>(to);
  if (!source || !target || source.getLayout() == target.getLayout())
    return !target || source;
  auto [strides, offset] = source.getStridesAndOffset();
  auto [targetStrides, targetOffset] = target.getStridesAndOffset();
  // In an identity layout, a dynamic stride is not a free one.
  bool isIdentity = target.getLayout().isIdentity();
  auto fits = [&](int64_t actual, int64_t expected) {
    return ShapedType::isDynamic(expected) ? !isIdentity : actual == expected;
  };
  return fits(offset, targetOffset) &&
         llvm::equal(strides, targetStrides, fits);
}

SmallVector<OpFoldResult>
hone::getSubviewStrides(OffsetSizeAndStrideOpInterface slice) {
  SmallVector<OpFoldResult> strides = slice.getMixedStrides();
  for (auto [size, stride] : llvm::zip_equal(slice.getStaticSizes(), strides))
    if (size == 1)
      stride = Builder(slice.getContext()).getIndexAttr(1);
  return strides;
}

MemRefType hone::getStridedType(MemRefType type) {
  if (!type.getLayout().isIdentity() || llvm::is_contained(type.getShape(), 0))
    return type;
  SmallVector<int64_t> strides(type.getRank(), 1);
  for (int64_t dim = type.getRank() - 1; dim > 0; --dim)
    if (ShapedType::isDynamic(strides[dim]) || type.isDynamicDim(dim))
      strides[dim - 1] = ShapedType::kDynamic;
    else // MLIR's own strides wrap too, and its verifiers expect the same ones.
      strides[dim - 1] = uint64_t(strides[dim]) * type.getDimSize(dim);
  return MemRefType::Builder(type).setLayout(
      StridedLayoutAttr::get(type.getContext(), 0, strides));
}

MemRefType hone::getSubviewType(OffsetSizeAndStrideOpInterface slice,
                                MemRefType source, ArrayRef<int64_t> shape) {
  return memref::SubViewOp::inferRankReducedResultType(
      shape, getStridedType(source), slice.getMixedOffsets(),
      slice.getMixedSizes(), getSubviewStrides(slice));
}

static bool isTensorView(Operation *op) {
  return op && (isa<tensor::ExtractSliceOp>(op) || isReshape(op));
}

BaseMemRefType
hone::predictBufferType(Value tensor, DenseMap<Value, BaseMemRefType> &cache,
                        function_ref<BaseMemRefType(Value, bool)> getKnownType,
                        function_ref<OpOperand *(Value)> getDestination,
                        size_t maxSteps) {
  SmallVector<Value> path;
  while (!cache.contains(tensor)) {
    if (path.size() == maxSteps)
      return nullptr;
    Operation *owner = bufferization::getOwnerOfValue(tensor);
    auto loop = dyn_cast<LoopLikeOpInterface>(owner);
    OpOperand *source = nullptr;
    if (auto argument = dyn_cast<BlockArgument>(tensor))
      source = loop ? loop.getTiedLoopInit(argument) : nullptr;
    else
      source = isTensorView(owner) ? &owner->getOpOperand(0)
                                   : getDestination(tensor);
    if (auto buffer = getViewedMemRef(owner))
      cache[tensor] = buffer.getType();
    else if (BaseMemRefType known = getKnownType(tensor, source);
             known || !source)
      cache[tensor] = known;
    else
      path.push_back(std::exchange(tensor, source->get()));
  }
  BaseMemRefType type = cache[tensor];
  assert(type && "expected a type for a tensor without a source");
  for (Value value : llvm::reverse(path)) {
    if (isTensorView(value.getDefiningOp()))
      type = getViewType(value.getDefiningOp(), type);
    cache[value] = type;
  }
  return type;
}

BaseMemRefType hone::getViewType(Operation *op, BaseMemRefType source) {
  auto tensor = cast<TensorType>(op->getResult(0).getType());
  auto ranked = dyn_cast<MemRefType>(source);
  BaseMemRefType identity = getIdentityType(tensor, source.getMemorySpace());
  if (isa<tensor::ReshapeOp>(op))
    return identity;
  if (!ranked || !tensor.hasRank() || !hasStrides(ranked))
    return getDynamicType(tensor, source.getMemorySpace());
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return getSubviewType(slice, ranked, tensor.getShape());
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
    return memref::ExpandShapeOp::computeExpandedType(
               ranked, tensor.getShape(), expand.getReassociationIndices())
        .value_or(cast<MemRefType>(identity));
  if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op)) {
    auto groups = collapse.getReassociationIndices();
    if (!memref::CollapseShapeOp::isGuaranteedCollapsible(ranked, groups))
      return identity;
    return memref::CollapseShapeOp::computeCollapsedType(ranked, groups);
  }
  return MemRefType::Builder(ranked).setShape(tensor.getShape());
}

Value hone::skipCasts(Value buffer) {
  while (auto cast = buffer.getDefiningOp<memref::CastOp>()) {
    if (!isAlwaysCastable(cast.getSource().getType(), cast.getType()) ||
        (!isa<MemRefType>(cast.getSource().getType())))
      break;
    buffer = cast.getSource();
  }
  return buffer;
}
