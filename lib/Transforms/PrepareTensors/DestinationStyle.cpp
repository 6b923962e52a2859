//===- DestinationStyle.cpp - Gives ops a destination ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/PrepareTensors/DestinationStyle.h"
#include "Analysis/Subset/Accesses.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::hone;

bool hone::isElementwiseOnTensors(Operation *op) {
  auto select = dyn_cast<arith::SelectOp>(op);
  return op->getNumResults() && !op->getNumRegions() &&
         isa<RankedTensorType>(op->getResult(0).getType()) &&
         OpTrait::hasElementwiseMappableTraits(op) &&
         (!select || isTensor(select.getCondition()));
}

/// An op that visits each element of `inits`, and of the `inputs` with it.
static linalg::GenericOp
createMap(Rewriter &rewriter, Location loc, ValueRange inputs, ValueRange inits,
          function_ref<void(OpBuilder &, Location, ValueRange)> buildBody) {
  int64_t rank = cast<ShapedType>(inits.front().getType()).getRank();
  SmallVector<AffineMap> maps(inputs.size() + inits.size(),
                              rewriter.getMultiDimIdentityMap(rank));
  SmallVector<utils::IteratorType> iterators(rank,
                                             utils::IteratorType::parallel);
  return linalg::GenericOp::create(rewriter, loc, inits.getTypes(), inputs,
                                   inits, maps, iterators, buildBody);
}

static void lowerGenerate(Rewriter &rewriter, tensor::GenerateOp op) {
  Location loc = op.getLoc();
  Value empty = tensor::EmptyOp::create(rewriter, loc, op.getType(),
                                        op.getDynamicExtents());
  SmallVector<Value> indices;
  auto generic = createMap(
      rewriter, loc, {}, empty, [&](OpBuilder &builder, Location, ValueRange) {
        for (int64_t dimension : llvm::seq(op.getType().getRank()))
          indices.push_back(linalg::IndexOp::create(builder, loc, dimension));
      });
  rewriter.mergeBlocks(&op.getBody().front(), generic.getBody(), indices);
  Operation *yield = &generic.getBody()->back();
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<linalg::YieldOp>(yield, yield->getOperands());
  generic->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  rewriter.replaceOp(op, generic);
}

/// Upstream's pattern makes an operand the destination, which may be an
/// argument that the caller does not expect to change.
static void lowerElementwise(Rewriter &rewriter, Operation *op) {
  Location loc = op->getLoc();
  SetVector<Value> inputs;
  for (Value operand : op->getOperands())
    if (isTensor(operand))
      inputs.insert(operand);
  SmallVector<Value> inits;
  for (Type result : op->getResultTypes()) {
    auto type = cast<RankedTensorType>(result);
    SmallVector<Value> sizes;
    for (int64_t dimension : llvm::seq(type.getRank()))
      if (type.isDynamicDim(dimension))
        sizes.push_back(rewriter.createOrFold<tensor::DimOp>(
            loc, inputs.front(), dimension));
    inits.push_back(tensor::EmptyOp::create(rewriter, loc, type, sizes));
  }
  auto generic =
      createMap(rewriter, loc, inputs.getArrayRef(), inits,
                [&](OpBuilder &builder, Location, ValueRange elements) {
                  IRMapping mapping;
                  mapping.map(inputs, elements.take_front(inputs.size()));
                  Operation *scalar = builder.clone(*op, mapping);
                  for (Value result : scalar->getResults())
                    result.setType(getElementTypeOrSelf(result));
                  rewriter.remapHandles(op, scalar);
                  linalg::YieldOp::create(builder, loc, scalar->getResults());
                });
  rewriter.replaceOp(op, generic);
}

/// Lowers a pack or an unpack to an op that fetches each element, for the tile
/// sizes that reshapes cannot express.
template <typename OpTy>
static void lowerToGather(Rewriter &rewriter, OpTy op) {
  constexpr bool isPack = std::is_same_v<OpTy, linalg::PackOp>;
  int64_t rank = isPack ? op.getSourceRank() : op.getDestRank();
  SmallVector<int64_t> outerOrder(op.getOuterDimsPerm());
  if (outerOrder.empty())
    outerOrder = llvm::to_vector(llvm::seq(rank));
  SmallVector<Value> tiles = getValueOrCreateConstantIndexOp(
      rewriter, op.getLoc(), op.getMixedTiles());

  auto gather = createMap(
      rewriter, op.getLoc(), {}, op.getDest(),
      [&](OpBuilder &b, Location loc, ValueRange) {
        SmallVector<Value> at, from;
        for (int64_t dimension : llvm::seq<int64_t>(op.getDestRank()))
          at.push_back(linalg::IndexOp::create(b, loc, dimension));
        Value inBounds;
        if constexpr (isPack) {
          from = applyPermutation(ArrayRef(at).take_front(rank),
                                  invertPermutationVector(outerOrder));
          for (auto [dimension, tile, inner] :
               llvm::zip(op.getInnerDimsPos(), tiles,
                         ArrayRef(at).drop_front(rank))) {
            Value &index = from[dimension];
            index = arith::AddIOp::create(
                b, loc, arith::MulIOp::create(b, loc, index, tile), inner);
            if (!op.getPaddingValue())
              continue;
            Value source = op.getSource();
            OpFoldResult size = findDimensionSize(source, dimension);
            Value fits = arith::CmpIOp::create(
                b, loc, arith::CmpIPredicate::ult, index,
                size ? getValueOrCreateConstantIndexOp(b, loc, size)
                     : b.createOrFold<tensor::DimOp>(loc, source, dimension));
            inBounds =
                inBounds ? arith::AndIOp::create(b, loc, inBounds, fits) : fits;
          }
          if (inBounds) {
            auto ifOp =
                scf::IfOp::create(b, loc, op.getPaddingValue().getType(),
                                  inBounds, /*withElseRegion=*/true);
            linalg::YieldOp::create(b, loc, ifOp.getResults());
            b.setInsertionPointToStart(ifOp.elseBlock());
            scf::YieldOp::create(b, loc, op.getPaddingValue());
            b.setInsertionPointToStart(ifOp.thenBlock());
          }
        } else {
          SmallVector<Value> inner;
          for (auto [dimension, tile] :
               llvm::zip(op.getInnerDimsPos(), tiles)) {
            inner.push_back(
                arith::RemUIOp::create(b, loc, at[dimension], tile));
            at[dimension] = arith::DivUIOp::create(b, loc, at[dimension], tile);
          }
          from = applyPermutation(at, outerOrder);
          from.append(inner);
        }
        Value element = tensor::ExtractOp::create(b, loc, op.getSource(), from);
        if (inBounds)
          scf::YieldOp::create(b, loc, element);
        else
          linalg::YieldOp::create(b, loc, element);
      });
  rewriter.replaceOp(op, gather);
}

template <typename OpTy>
static bool hasStaticShapes(OpTy op) {
  return op.getSourceType().hasStaticShape() &&
         op.getDestType().hasStaticShape() && op.getInnerTiles().empty();
}

/// Lowers a pack or an unpack without padding to a transpose from or into a
/// view. Upstream's lowering stages the data in a temporary.
template <typename OpTy>
static LogicalResult lowerToTranspose(Rewriter &rewriter, OpTy op) {
  constexpr bool isPack = std::is_same_v<OpTy, linalg::PackOp>;
  Value tiled = isPack ? op.getDest() : op.getSource(),
        plain = isPack ? op.getSource() : op.getDest();
  if (!hasStaticShapes(op) || getNumElements(tiled) != getNumElements(plain) ||
      getNumElements(tiled) <= 0)
    return failure();
  // Each dimension of `plain` expands to its outer dimension and its tile.
  int64_t rank = cast<ShapedType>(plain.getType()).getRank();
  SmallVector<int64_t> outerIndex =
      invertPermutationVector(op.getOuterDimsPerm());
  SmallVector<int64_t> tiledDims;
  SmallVector<ReassociationIndices> groups;
  for (int64_t dimension : llvm::seq(rank)) {
    groups.push_back({int64_t(tiledDims.size())});
    tiledDims.push_back(outerIndex.empty() ? dimension : outerIndex[dimension]);
    const int64_t *inner = llvm::find(op.getInnerDimsPos(), dimension);
    if (inner == op.getInnerDimsPos().end())
      continue;
    groups.back().push_back(tiledDims.size());
    tiledDims.push_back(rank + (inner - op.getInnerDimsPos().begin()));
  }
  if (int64_t(tiledDims.size()) == rank)
    return failure();
  Location loc = op.getLoc();
  auto tiledType = cast<RankedTensorType>(tiled.getType());
  auto type =
      tiledType.clone(applyPermutation(tiledType.getShape(), tiledDims));
  Value expanded =
      !isPack && plain.getDefiningOp<tensor::EmptyOp>()
          ? Value(tensor::EmptyOp::create(rewriter, loc, type, ValueRange()))
          : tensor::ExpandShapeOp::create(rewriter, loc, type, plain, groups);
  Operation *transpose =
      isPack ? linalg::TransposeOp::create(rewriter, loc, expanded, tiled,
                                           invertPermutationVector(tiledDims))
             : linalg::TransposeOp::create(rewriter, loc, tiled, expanded,
                                           tiledDims);
  transpose->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  rewriter.remapHandles(op, transpose);
  Value result = transpose->getResult(0);
  if (!isPack)
    result = tensor::CollapseShapeOp::create(rewriter, loc, plain.getType(),
                                             result, groups);
  rewriter.replaceOp(op, result);
  return success();
}

void hone::lowerToDestinationStyle(Rewriter &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  if (auto pack = dyn_cast<linalg::PackOp>(op)) {
    if (succeeded(lowerToTranspose(rewriter, pack)))
      return;
    if (!hasStaticShapes(pack) ||
        failed(linalg::lowerPack(rewriter, pack,
                                 /*lowerPadLikeWithInsertSlice=*/false)))
      lowerToGather(rewriter, pack);
  } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
    if (succeeded(lowerToTranspose(rewriter, unpack)))
      return;
    if (!hasStaticShapes(unpack) ||
        failed(linalg::lowerUnPack(rewriter, unpack,
                                   /*lowerUnpadLikeWithExtractSlice=*/false)))
      lowerToGather(rewriter, unpack);
  } else if (auto generate = dyn_cast<tensor::GenerateOp>(op)) {
    lowerGenerate(rewriter, generate);
  } else {
    lowerElementwise(rewriter, op);
  }
}
