//===- MemRefTypes.h - The layouts of tensors' buffers ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_MEMREFTYPES_H
#define HONE_LIB_ANALYSIS_TENSOR_MEMREFTYPES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::hone {

/// The memref type with the shape of `shaped` and no gaps.
BaseMemRefType getIdentityType(Type shaped, Attribute memorySpace = nullptr);

/// Whether `type` can be the source of a `memref.view`.
bool isByteArray(Type type);

/// Whether the elements of a buffer of `type` are in row-major order without
/// gaps, at any offset.
bool isContiguous(BaseMemRefType type);

/// The most static type that both can be cast to. Either may be null.
BaseMemRefType joinLayouts(BaseMemRefType lhs, BaseMemRefType rhs);

/// Whether each buffer of type `from` is also one of type `to`.
bool isAlwaysCastable(BaseMemRefType from, BaseMemRefType to);

/// The memref type for `tensor` that allows any strides and offset.
BaseMemRefType getDynamicType(Type tensor, Attribute memorySpace = nullptr);

/// MLIR finds the strides of an identity layout by simplifying an affine map.
/// These two avoid that cost; the second spells the layout as strided.
inline bool hasStrides(MemRefType type) {
  return type.getLayout().isIdentity() || type.isStrided();
}
MemRefType getStridedType(MemRefType type);

/// The strides of `slice`, but 1 where it takes one element. With another, MLIR
/// may fail to tell which dimensions a subview drops, and crash.
SmallVector<OpFoldResult>
getSubviewStrides(OffsetSizeAndStrideOpInterface slice);

/// The type of `slice` of a buffer of type `source`, reduced to `shape`.
MemRefType getSubviewType(OffsetSizeAndStrideOpInterface slice,
                          MemRefType source, ArrayRef<int64_t> shape);

/// Predicts the type of the buffer of a tensor, by following views,
/// destinations and loop inits back to a tensor for which `getKnownType` gives
/// a type, or that has no such source. Returns null after `maxSteps` steps.
/// `cache` holds the answers for all tensors on the way.
BaseMemRefType predictBufferType(
    Value tensor, DenseMap<Value, BaseMemRefType> &cache,
    function_ref<BaseMemRefType(Value, bool hasSource)> getKnownType,
    function_ref<OpOperand *(Value)> getDestination,
    size_t maxSteps = SIZE_MAX);

/// The type that `op`, a slice or a reshape of a tensor, gives a buffer of type
/// `source`. Where no view exists, it is the type of the copy.
BaseMemRefType getViewType(Operation *op, BaseMemRefType source);

/// `buffer` before the casts that only forget its sizes and layout.
Value skipCasts(Value buffer);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_MEMREFTYPES_H
