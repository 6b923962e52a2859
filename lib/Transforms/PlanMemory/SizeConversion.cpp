//===- SizeConversion.cpp - Sizes from and to IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PlanMemory/SizeConversion.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Support/IndexBounds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

/// `value` if it is an argument in the signature of a function; else null.
static BlockArgument getSignatureArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return nullptr;
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function && argument.getArgNumber() < function.getNumArguments()
             ? argument
             : nullptr;
}

/// What the op of `buffer` takes for a dynamic `dimension`; else null.
static OpFoldResult getStatedSize(Value buffer, int64_t dimension) {
  Operation *op = buffer.getDefiningOp();
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!op || !type || !type.isDynamicDim(dimension))
    return nullptr;
  unsigned dynamicIndex = type.getDynamicDimIndex(dimension);
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return op->getOperand(dynamicIndex);
  if (auto view = dyn_cast<memref::ViewOp>(op))
    return view.getSizes()[dynamicIndex];
  if (auto subview = dyn_cast<memref::SubViewOp>(op))
    return subview.getSizes()[dynamicIndex];
  if (auto cast = dyn_cast<memref::ReinterpretCastOp>(op))
    return cast.getMixedSizes()[dimension];
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(op))
    return getMixedValues(expand.getStaticOutputShape(),
                          expand.getOutputShape(), op->getContext())[dimension];
  return nullptr;
}

SizeExpr SizeAnalysis::evaluate(AffineExpr expr, ArrayRef<SizeExpr> operands,
                                unsigned dimCount) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return table.getConstant(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[dimCount + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  SizeExpr lhs = evaluate(binary.getLHS(), operands, dimCount),
           rhs = evaluate(binary.getRHS(), operands, dimCount);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return table.getSum(lhs, rhs);
  case AffineExprKind::Mul:
    return table.getProduct(lhs, rhs);
  case AffineExprKind::FloorDiv:
    return table.getFloorQuotient(lhs, rhs);
  case AffineExprKind::CeilDiv:
    return table.getCeilQuotient(lhs, rhs);
  default:
    assert(expr.getKind() == AffineExprKind::Mod && "unknown affine operation");
    return table.getSum(
        lhs, table.getProduct(table.getFloorQuotient(lhs, rhs), rhs), -1);
  }
}

SizeExpr SizeAnalysis::computeIndex(Value index, unsigned depth) {
  if (BlockArgument argument = getSignatureArgument(index))
    return table.getScalar(argument);
  Operation *op = index.getDefiningOp();
  if (!op)
    return nullptr;
  if (auto dim = dyn_cast<memref::DimOp>(op))
    return getDimension(dim.getSource(), dim.getConstantIndex().value_or(-1),
                        depth);
  if (isa<arith::IndexCastOp>(op)) {
    // Arithmetic on narrower integers may wrap, so it is not followed.
    BlockArgument argument = getSignatureArgument(op->getOperand(0));
    return argument ? table.getScalar(argument) : nullptr;
  }
  auto getOperands = [&] {
    return llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      return getIndex(operand, depth);
    });
  };
  if (isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          op)) {
    AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
    SmallVector<SizeExpr> operands = getOperands();
    SizeExpr result = nullptr;
    for (auto [position, expr] : llvm::enumerate(map.getResults())) {
      SizeExpr value = evaluate(expr, operands, map.getNumDims());
      result = position == 0                  ? value
               : isa<affine::AffineMinOp>(op) ? table.getMin(result, value)
                                              : table.getMax(result, value);
    }
    return result;
  }
  if (op->getNumOperands() != 2 ||
      !isa_and_present<arith::ArithDialect>(op->getDialect()))
    return nullptr;
  SmallVector<SizeExpr> operands = getOperands();
  SizeExpr lhs = operands[0], rhs = operands[1];
  if (isa<arith::AddIOp, arith::SubIOp>(op))
    return table.getSum(lhs, rhs, isa<arith::AddIOp>(op) ? 1 : -1);
  if (isa<arith::MulIOp>(op))
    return table.getProduct(lhs, rhs);
  // Signed and unsigned operations agree on operands that are not negative.
  bool isUnsigned = lhs && rhs && lhs->isNonNegative && rhs->isNonNegative;
  if (isa<arith::MaxSIOp>(op) || (isUnsigned && isa<arith::MaxUIOp>(op)))
    return table.getMax(lhs, rhs);
  if (isa<arith::MinSIOp>(op) || (isUnsigned && isa<arith::MinUIOp>(op)))
    return table.getMin(lhs, rhs);
  if (isa<arith::FloorDivSIOp>(op) ||
      (isUnsigned && isa<arith::DivSIOp, arith::DivUIOp>(op)))
    return table.getFloorQuotient(lhs, rhs);
  if (isa<arith::CeilDivSIOp>(op) ||
      (isUnsigned && isa<arith::CeilDivUIOp>(op)))
    return table.getCeilQuotient(lhs, rhs);
  return nullptr;
}

SizeExpr SizeAnalysis::getIndex(OpFoldResult index, unsigned depth) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return table.getConstant(*constant);
  auto value = cast<Value>(index);
  if (auto found = cache.find({value, -1}); found != cache.end())
    return found->second;
  SizeExpr size = depth && value.getType().isIndex()
                      ? computeIndex(value, depth - 1)
                      : nullptr;
  return cache[{value, -1}] = size;
}

SizeExpr SizeAnalysis::computeDimension(Value buffer, int64_t dimension,
                                        unsigned depth) {
  if (BlockArgument argument = getSignatureArgument(buffer))
    return table.getDimension(argument, dimension);
  Operation *op = buffer.getDefiningOp();
  if (!op)
    return nullptr;
  if (OpFoldResult size = getStatedSize(buffer, dimension))
    return table.getClamped(getIndex(size, depth));
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op)) {
    SizeExpr product = table.getConstant(1);
    for (int64_t source : collapse.getReassociationIndices()[dimension])
      product = table.getProduct(
          product, getDimension(collapse.getSrc(), source, depth));
    return product;
  }
  if (isa<memref::CastOp, memref::AssumeAlignmentOp, memref::DistinctObjectsOp>(
          op))
    return getDimension(
        op->getOperand(cast<OpResult>(buffer).getResultNumber()), dimension,
        depth);
  return nullptr;
}

SizeExpr SizeAnalysis::getDimension(Value buffer, int64_t dimension,
                                    unsigned depth) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || dimension < 0 || dimension >= type.getRank())
    return nullptr;
  if (!type.isDynamicDim(dimension))
    return table.getConstant(type.getDimSize(dimension));
  if (auto found = cache.find({buffer, dimension}); found != cache.end())
    return found->second;
  SizeExpr size =
      depth ? computeDimension(buffer, dimension, depth - 1) : nullptr;
  return cache[{buffer, dimension}] = size;
}

SizeExpr SizeAnalysis::applyBound(SizeExpr size) {
  return size && size->upperBound && prefersBounds
             ? table.getConstant(*size->upperBound)
             : size;
}

/// A constant that `index` never exceeds, even if it varies in a loop.
SizeExpr SizeAnalysis::getBound(OpFoldResult index) {
  std::optional<int64_t> bound = getUpperBound(index);
  return bound ? table.getConstant(*bound) : nullptr;
}

SizeExpr SizeAnalysis::getDimensionBound(Value buffer, int64_t dimension) {
  for (unsigned depth = 0; depth < kMaxDepth; ++depth)
    if (auto cast = buffer.getDefiningOp<memref::CastOp>())
      buffer = cast.getSource();
  OpFoldResult size = getStatedSize(buffer, dimension);
  return size ? table.getClamped(getBound(size)) : nullptr;
}

/// The bytes of `buffer` if `getSize` gives its dynamic dimensions.
static SizeExpr computeBytes(SizeTable &table, Value buffer,
                             function_ref<SizeExpr(int64_t)> getSize) {
  auto type = cast<MemRefType>(buffer.getType());
  Operation *op = buffer.getParentBlock()->getParentOp();
  if (std::optional<int64_t> bytes = getSizeInBytes(type, op))
    return table.getConstant(*bytes);
  std::optional<int64_t> elementBytes =
      getElementSizeInBytes(type.getElementType(), op);
  SizeExpr bytes = elementBytes ? table.getConstant(*elementBytes) : nullptr;
  for (auto [dimension, size] : llvm::enumerate(type.getShape()))
    bytes = table.getProduct(bytes, ShapedType::isDynamic(size)
                                        ? getSize(dimension)
                                        : table.getConstant(size));
  return bytes;
}

SizeExpr SizeAnalysis::getExactBytes(Value buffer,
                                     SmallVectorImpl<SizeExpr> &dynamicSizes) {
  return computeBytes(table, buffer, [&](int64_t dimension) {
    return dynamicSizes.emplace_back(getDimension(buffer, dimension));
  });
}

SizeExpr SizeAnalysis::getAllocationBytes(Operation *allocation) {
  Value buffer = allocation->getResult(0);
  return computeBytes(table, buffer, [&](int64_t dimension) {
    SizeExpr size = applyBound(getDimension(buffer, dimension));
    if (size && (!prefersBounds || size->isConstant()))
      return size;
    SizeExpr bound = getDimensionBound(buffer, dimension);
    return bound ? bound : size;
  });
}

SizeExpr SizeAnalysis::getBytesAtCall(Operation *call, SizeExpr calleeBytes) {
  OperandRange operands = cast<CallOpInterface>(call).getArgOperands();
  auto getOperandSize = [&](SizeExpr leaf) -> SizeExpr {
    Value operand = operands[leaf->argument.getArgNumber()];
    bool isDimension = leaf->kind == SizeNode::Dimension;
    if (BlockArgument argument = getSignatureArgument(operand);
        argument && !isDimension)
      return table.getScalar(argument);
    SizeExpr size =
        isDimension ? getDimension(operand, leaf->constant) : getIndex(operand);
    if (size || !prefersBounds || !calleeBytes->isMonotonic)
      return size;
    return isDimension ? getDimensionBound(operand, leaf->constant)
           : operand.getType().isIndex() ? getBound(operand)
                                         : nullptr;
  };
  return applyBound(
      table.getClamped(table.substitute(calleeBytes, getOperandSize)));
}

SmallVector<SizeExpr> SizeAnalysis::getTripCounts(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!loop || !loop.getLoopInductionVars() || !loop.getLoopLowerBounds() ||
      !loop.getLoopUpperBounds() || !loop.getLoopSteps())
    return {};
  auto lowerBounds = *loop.getLoopLowerBounds(),
       upperBounds = *loop.getLoopUpperBounds(), steps = *loop.getLoopSteps();
  SmallVector<SizeExpr> counts;
  for (auto [lower, upper, step] : llvm::zip(lowerBounds, upperBounds, steps)) {
    SizeExpr end = getIndex(upper);
    if (!end)
      end = getBound(upper);
    counts.push_back(applyBound(table.getCeilQuotient(
        table.getClamped(table.getSum(end, getIndex(lower), -1)),
        getIndex(step))));
  }
  if (llvm::is_contained(counts, nullptr))
    counts.clear();
  return counts;
}

Value SizeEmitter::createOps(const SizeNode &node) {
  auto createConstant = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(builder, loc, value);
  };
  auto operands = llvm::map_to_vector(node.operands, [&](SizeExpr operand) {
    return operand->isConstant() ? createConstant(operand->constant)
                                 : values.at(operand);
  });
  auto combine = [&]<typename OpType>(std::type_identity<OpType>) {
    Value result = operands.front();
    for (Value operand : llvm::drop_begin(operands))
      result = OpType::create(builder, loc, result, operand);
    return result;
  };
  switch (node.kind) {
  case SizeNode::Sum:
    for (auto [operand, factor] : llvm::zip(operands, node.coefficients))
      if (factor != 1)
        operand = arith::MulIOp::create(builder, loc, operand,
                                        createConstant(factor));
    if (node.constant || operands.empty())
      operands.push_back(createConstant(node.constant));
    return combine(std::type_identity<arith::AddIOp>());
  case SizeNode::Product:
    return combine(std::type_identity<arith::MulIOp>());
  case SizeNode::Clamp:
    operands.push_back(createConstant(0));
    [[fallthrough]];
  case SizeNode::Max:
    return combine(std::type_identity<arith::MaxSIOp>());
  case SizeNode::Min:
    return combine(std::type_identity<arith::MinSIOp>());
  case SizeNode::Quotient: {
    // `arith.floordivsi` needs a pass of its own to be lowered.
    Value dividend = operands[0], divisor = createConstant(node.constant);
    if (!node.operands[0]->isNonNegative) {
      Value isNegative = arith::CmpIOp::create(
          builder, loc, arith::CmpIPredicate::slt, dividend, createConstant(0));
      Value lowered = arith::SubIOp::create(builder, loc, dividend,
                                            createConstant(node.constant - 1));
      dividend =
          arith::SelectOp::create(builder, loc, isNegative, lowered, dividend);
    }
    return arith::DivSIOp::create(builder, loc, dividend, divisor);
  }
  case SizeNode::Scalar: {
    Value scalar = arguments[node.argument.getArgNumber()];
    if (scalar.getType().isIndex())
      return scalar;
    return arith::IndexCastOp::create(builder, loc, builder.getIndexType(),
                                      scalar);
  }
  case SizeNode::Dimension:
    return memref::DimOp::create(
        builder, loc, arguments[node.argument.getArgNumber()], node.constant);
  }
  llvm_unreachable("unknown kind of size");
}

Value SizeEmitter::emit(SizeExpr size) {
  if (size->isConstant())
    return createOps(*size);
  (void)visitPostOrder(
      size,
      [&](SizeExpr node) {
        return node->isConstant() || values.contains(node);
      },
      [&](SizeExpr node) { values[node] = createOps(*node); });
  return values.at(size);
}
