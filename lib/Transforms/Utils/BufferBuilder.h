//===- BufferBuilder.h - Allocations and views ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_UTILS_BUFFERBUILDER_H
#define HONE_LIB_TRANSFORMS_UTILS_BUFFERBUILDER_H

#include "Analysis/ControlFlow/ValueFlow.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlir::hone {

/// Of the buffers that Hone allocates, in bytes, unless an option says another.
constexpr unsigned kDefaultAlignment = 64;

/// Creates every allocation, copy and deallocation that Hone adds, at the
/// insertion point of a builder.
class BufferBuilder {
public:
  /// An `alignment` of 0 asks for none.
  BufferBuilder(OpBuilder &builder, Location loc,
                uint64_t alignment = kDefaultAlignment)
      : builder(builder), loc(loc), alignment(alignment) {}

  enum Storage {
    /// The only storage that `BufferCallbacks::allocate` provides.
    Heap,
    Stack,
    /// A `memref.alloc` that `planMemory` is to make static.
    Workgroup,
  };

  Value allocate(MemRefType type, ValueRange dynamicSizes,
                 Storage storage = Heap);
  /// Allocates a buffer of rank 1.
  Value allocateFlat(OpFoldResult size, Type elementType, Attribute memorySpace,
                     Storage storage = Heap);
  /// Allocates a buffer with the sizes of `source` that can be cast to `type`.
  Value allocateLike(Value source, BaseMemRefType type);

  /// With `useLinalg`, a copy of ranked buffers is a `linalg.copy`.
  Operation *copy(Value source, Value destination, bool useLinalg = false);

  /// Frees the allocation of `buffer`, with the op that its allocator names.
  Operation *deallocate(Value buffer);

private:
  Value allocateStrided(MemRefType type, ArrayRef<OpFoldResult> sizes);
  Value allocateUnranked(Value source, UnrankedMemRefType type);

  OpBuilder &builder;
  Location loc;
  uint64_t alignment;
};

/// The sizes of a ranked buffer. Unlike `memref::getMixedSizes`, this avoids
/// the folder of `memref.dim`, which misreads some rank-reducing subviews.
SmallVector<OpFoldResult> getBufferSizes(OpBuilder &builder, Location loc,
                                         Value buffer);

/// Fills the tensor or buffer `destination` with `element`.
Operation *createFill(OpBuilder &builder, Location loc, OpFoldResult element,
                      Value destination);

/// Whether `op` allocates with an allocator of its own, for which
/// `BufferBuilder::deallocate` knows the op that frees.
bool hasOwnDealloc(Operation *op);

/// Whether `allocateLike` can give a buffer of `type`.
bool canAllocate(BaseMemRefType type);

/// `offset`, as a value if the verifier of a slice would reject it as an
/// attribute. It does so at the end of a dimension, also for an empty slice.
OpFoldResult legalizeSliceOffset(OpBuilder &builder, Location loc,
                                 OpFoldResult offset, int64_t dimensionSize);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_UTILS_BUFFERBUILDER_H
