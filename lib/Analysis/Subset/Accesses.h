//===- Accesses.h - Which elements an op touches ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_SUBSET_ACCESSES_H
#define HONE_LIB_ANALYSIS_SUBSET_ACCESSES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::hone {

inline bool isTensor(Value value) { return isa<TensorType>(value.getType()); }
inline bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

/// Whether an operand, a result or a block argument of `op` is a tensor.
bool hasTensors(Operation *op);

/// A range of indices in each dimension.
using SliceRanges = SmallVector<Range, 4>;

/// Whether the owner of `source` only gives a view of a slice of it.
bool isSlice(OpOperand &source);

/// A slice around all that the owner of `operand` touches of it, if it has one.
std::optional<SliceRanges> getAccessedSlice(OpOperand &operand);

/// Whether the op writes each element of `getAccessedSlice(destination)`, and
/// only passes the others on.
bool overwritesAccessedSlice(OpOperand &destination);

/// Whether the op may leave elements of `destination` as they are. Several of
/// MLIR's bufferization models wrongly claim to overwrite all of them.
bool mayWritePartially(OpOperand &destination);

/// Whether the op may write `destination` over `input`, since it reads each
/// element of the input only to compute the element at the same index.
bool isElementwiseAccess(OpOperand &input, OpOperand &destination);

/// For an op that copies a tensor into all or a slice of another, the two.
struct Insertion {
  OpOperand *source = nullptr, *destination = nullptr;
  explicit operator bool() const { return source; }
};
Insertion getInsertion(Operation *op);

/// For a linalg op that only copies, transposes or broadcasts its input into
/// all of its init: the map from indices of the init to those of the input.
AffineMap getCopyMap(Operation *op);

/// Whether `op` copies its first operand to its second, index by index.
bool isPlainCopy(Operation *op);

/// The scalar that each element of a fill, splat or splat constant has.
OpFoldResult getSplatValue(Operation *op);

/// Whether `op` is a `tensor.pad` that crops its source by a constant amount.
bool hasNegativePadding(Operation *op);

/// The operand whose buffer the result of a destination-style op is written to.
OpOperand *getTiedDestination(Value result);

/// The size of `tensor` in `dimension` as the ops that made it were given it;
/// null if they were not. Leaves in `tensor` the earliest value that has that
/// size.
OpFoldResult findDimensionSize(
    Value &tensor, int64_t dimension,
    function_ref<OpOperand *(Value)> getDestination = getTiedDestination);

/// Whether `ranges` are known to select all of `tensor`.
bool isWholeTensor(Value tensor, const SliceRanges &ranges);

/// None if the shape is dynamic, or the number overflows.
std::optional<int64_t> getNumElements(Value tensor);

/// Whether `op` is one of the ops whose only result has the elements of its
/// first operand, in the same order.
bool isReshape(Operation *op);

/// The tensors that lead to `value` by updates in place, last first. It ends
/// early after that many ops.
constexpr int kMaxUpdateSteps = 256;
SmallVector<Value> getUpdateChain(Value value);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_SUBSET_ACCESSES_H
