//===- Layouts.cpp - Sizes, layouts and signatures ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/OpSemantics.h"
#include "Interfaces/Corrections.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::hone;

bool hone::needsContiguousBuffer(OpOperand &operand) {
  Operation *op = operand.getOwner();
  // The model of a reshape copies a strided source only if it is ranked.
  return operand.getOperandNumber() == 0 && !isa<linalg::LinalgOp>(op) &&
         (isa<tensor::ReshapeOp>(op)
              ? !cast<ShapedType>(operand.get().getType()).hasRank()
              : hasProperty(op, OpProperty::NeedsContiguousBase));
}

/// Multiplies `product` by each of `factors`. None on overflow.
static std::optional<int64_t> multiply(std::optional<int64_t> product,
                                       ArrayRef<int64_t> factors) {
  for (int64_t factor : factors)
    product = product ? llvm::checkedMul(*product, factor) : product;
  return product;
}

std::optional<int64_t> hone::getElementSizeInBytes(Type type, Operation *op) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return multiply(getElementSizeInBytes(complex.getElementType(), op), 2);
  // An n-D vector becomes an array of 1-D vectors, whose elements are packed.
  ArrayRef<int64_t> outerShape;
  int64_t laneCount = 1;
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.isScalable())
      return std::nullopt;
    if (vector.getRank()) {
      outerShape = vector.getShape().drop_back();
      laneCount = vector.getShape().back();
    }
    type = vector.getElementType();
  }
  if (!type.isIntOrIndexOrFloat())
    return std::nullopt;
  int64_t width =
      type.isIndex() ? uint64_t(DataLayout::closest(op).getTypeSizeInBits(type))
                     : type.getIntOrFloatBitWidth();
  // Floats of fewer than 8 bits are stored in a byte.
  if (isa<FloatType>(type))
    width = llvm::PowerOf2Ceil(std::max<int64_t>(width, 8));
  std::optional<int64_t> bits = multiply(width, laneCount);
  if (!bits)
    return std::nullopt;
  // LLVM pads scalars and vectors to their alignment, a power of two.
  return multiply(llvm::PowerOf2Ceil(llvm::divideCeil(*bits, 8)), outerShape);
}

std::optional<int64_t> hone::getSizeInBytes(Type type, Operation *op) {
  auto buffer = dyn_cast<MemRefType>(type);
  if (!buffer || !buffer.hasStaticShape())
    return std::nullopt;
  std::optional<int64_t> elementBytes =
      getElementSizeInBytes(buffer.getElementType(), op);
  if (!elementBytes)
    return std::nullopt;
  if (llvm::is_contained(buffer.getShape(), 0))
    return 0;
  if (buffer.getLayout().isIdentity())
    return multiply(elementBytes, buffer.getShape());

  SmallVector<int64_t> strides;
  int64_t offset;
  if (failed(buffer.getStridesAndOffset(strides, offset)) || offset < 0)
    return std::nullopt;
  std::optional<int64_t> count = llvm::checkedAdd<int64_t>(offset, 1);
  for (auto [size, stride] : llvm::zip(buffer.getShape(), strides))
    count = count && stride >= 0 ? llvm::checkedMulAdd(size - 1, stride, *count)
                                 : std::nullopt;
  return multiply(count, *elementBytes);
}

bool hone::isExternallyCallable(FunctionOpInterface function) {
  return !function.isPrivate() || function->hasAttr("llvm.emit_c_interface");
}

Attribute hone::getArgumentAttr(Value value, StringRef name) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return nullptr;
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function && argument.getArgNumber() < function.getNumArguments()
             ? function.getArgAttr(argument.getArgNumber(), name)
             : nullptr;
}
