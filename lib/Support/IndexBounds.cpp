//===- IndexBounds.cpp - Constant bounds of sizes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/IndexBounds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

std::optional<int64_t> hone::getUpperBound(OpFoldResult index, unsigned depth) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return constant;
  Operation *op = cast<Value>(index).getDefiningOp();
  if (auto dim = dyn_cast_or_null<memref::DimOp>(op); dim && depth) {
    Operation *source = dim.getSource().getDefiningOp();
    auto type = dyn_cast<MemRefType>(dim.getSource().getType());
    int64_t dimension = dim.getConstantIndex().value_or(-1);
    if (isa_and_present<memref::AllocOp, memref::AllocaOp>(source) &&
        dimension >= 0 && dimension < type.getRank() &&
        type.isDynamicDim(dimension))
      return getUpperBound(
          source->getOperand(type.getDynamicDimIndex(dimension)), depth - 1);
  }
  if (depth == 0 || !isa_and_nonnull<affine::AffineMinOp, affine::AffineMaxOp,
                                     affine::AffineApplyOp, arith::MinSIOp,
                                     arith::MulIOp, arith::SelectOp>(op))
    return std::nullopt;
  // Bounds this small cannot overflow in an expression.
  auto bounds = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    std::optional<int64_t> bound = getUpperBound(operand, depth - 1);
    return bound && llvm::isUInt<24>(*bound) ? bound : std::nullopt;
  });
  if (auto attribute = op->getAttrOfType<AffineMapAttr>("map")) {
    AffineMap map = attribute.getValue();
    SmallVector<std::optional<int64_t>> unknown(bounds.size());
    bounds = llvm::map_to_vector(map.getResults(), [&](AffineExpr result) {
      return getBoundForAffineExpr(result, map.getNumDims(),
                                   map.getNumSymbols(), unknown, bounds,
                                   /*isUpper=*/true);
    });
  }
  if (isa<arith::MulIOp>(op))
    return bounds[0] && bounds[1] && getConstantIntValue(op->getOperand(1))
               ? std::optional(*bounds[0] * *bounds[1])
               : std::nullopt;
  if (isa<arith::SelectOp>(op))
    bounds.erase(bounds.begin());
  if (isa<affine::AffineMaxOp, arith::SelectOp>(op))
    return llvm::is_contained(bounds, std::nullopt)
               ? std::nullopt
               : *llvm::max_element(bounds);
  llvm::erase(bounds, std::nullopt);
  return bounds.empty() ? std::nullopt : *llvm::min_element(bounds);
}
