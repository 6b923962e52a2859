//===- LowerCopies.cpp - Copies without a runtime call --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/MemRefAccesses.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Support/IndexBounds.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "hone/Transforms/Copies.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

/// Whether MLIR's lowering takes a buffer of `type` for contiguous.
static bool lowersToMemcpy(Type type) {
  auto ranked = dyn_cast<MemRefType>(type);
  return ranked && (ranked.getLayout().isIdentity() ||
                    (ranked.hasStaticShape() && ranked.getNumElements() > 0 &&
                     ranked.isStrided() &&
                     memref::isStaticShapeAndContiguousRowMajor(ranked)));
}

/// The number of trailing dimensions of `type` that are static and contiguous.
static int64_t getContiguousRank(MemRefType type) {
  if (!hasStrides(type))
    return 0;
  SmallVector<int64_t> strides =
      getStridedType(type).getStridesAndOffset().first;
  int64_t rank = 0, extent = 1;
  for (auto [size, stride] :
       llvm::reverse(llvm::zip_equal(type.getShape(), strides))) {
    if (size <= 0 || stride != extent ||
        llvm::MulOverflow(extent, size, extent))
      break;
    ++rank;
  }
  return rank;
}

/// Copies each contiguous part with one `memref.copy`, or else each element.
static Operation *createLoops(Rewriter &rewriter, Location loc, Value source,
                              Value destination) {
  auto type = cast<MemRefType>(source.getType());
  int64_t partRank =
      std::min(getContiguousRank(type),
               getContiguousRank(cast<MemRefType>(destination.getType())));
  ArrayRef<int64_t> partShape = type.getShape().take_back(partRank);
  if (ShapedType::getNumElements(partShape) == 1)
    partShape = {};
  SmallVector<Value> bounds;
  for (auto [dim, size] :
       llvm::enumerate(getBufferSizes(rewriter, loc, source)))
    if (dim < type.getRank() - partShape.size())
      bounds.push_back(getValueOrCreateConstantIndexOp(rewriter, loc, size));
  SmallVector<Value> zeros(bounds.size(),
                           arith::ConstantIndexOp::create(rewriter, loc, 0));
  SmallVector<Value> ones(bounds.size(),
                          arith::ConstantIndexOp::create(rewriter, loc, 1));
  Operation *innermost = nullptr;
  scf::LoopNest nest = scf::buildLoopNest(
      rewriter, loc, zeros, bounds, ones,
      [&](OpBuilder &builder, Location, ValueRange indices) {
        if (partShape.empty()) {
          innermost = memref::StoreOp::create(
              builder, loc,
              memref::LoadOp::create(builder, loc, source, indices),
              destination, indices);
          return;
        }
        OpFoldResult zero = builder.getIndexAttr(0),
                     one = builder.getIndexAttr(1);
        SmallVector<OpFoldResult> offsets(indices.begin(), indices.end()),
            sizes(indices.size(), one), strides(type.getRank(), one);
        offsets.resize(type.getRank(), zero);
        sizes.append(getAsIndexOpFoldResult(builder.getContext(), partShape));
        auto getPart = [&](Value buffer) {
          return memref::SubViewOp::create(builder, loc, buffer, offsets, sizes,
                                           strides);
        };
        Value from = getPart(source);
        innermost =
            BufferBuilder(builder, loc).copy(from, getPart(destination));
      });
  return nest.loops.empty() ? innermost : nest.loops.front();
}

static Operation *createCopy(Rewriter &rewriter, Location loc, Value source,
                             Value destination) {
  return lowersToMemcpy(source.getType()) &&
                 lowersToMemcpy(destination.getType())
             ? BufferBuilder(rewriter, loc).copy(source, destination)
             : createLoops(rewriter, loc, source, destination);
}

namespace {
/// A copy of a tile that is partial only at the edges of a buffer.
struct TileCopy {
  /// The shape of a full tile; empty for any other copy.
  SmallVector<int64_t> fullShape;
  /// An op that pads the destination, and is dead if the tile is full.
  Operation *fill = nullptr;
};
} // namespace

/// The upper bounds of the sizes of `buffer`, if it is a small dynamic subview.
static SmallVector<int64_t> getFullTileShape(Value buffer) {
  // Beyond this, the checks of loop bounds no longer dominate.
  constexpr int64_t kMaxTileElements = 4096;
  auto subview = buffer.getDefiningOp<memref::SubViewOp>();
  if (!subview || subview.getType().hasStaticShape())
    return {};
  SmallVector<int64_t> shape(subview.getType().getShape());
  auto sizes = subview.getSizes().begin();
  int64_t elementCount = 1;
  for (int64_t &size : shape) {
    if (ShapedType::isDynamic(size))
      size = getUpperBound(*sizes++).value_or(0);
    if (size <= 0 || size > kMaxTileElements / elementCount)
      return {};
    elementCount *= size;
  }
  return shape;
}

/// The op just before `copy` that only writes the buffer of `fullShape` whose
/// subview `copy` writes.
static Operation *findPaddingFill(memref::CopyOp copy,
                                  ArrayRef<int64_t> fullShape) {
  constexpr unsigned kMaxDistance = 16;
  auto subview = copy.getTarget().getDefiningOp<memref::SubViewOp>();
  if (!subview || !subview.hasUnitStride() ||
      subview.getSourceType().getShape() != fullShape)
    return nullptr;
  Operation *op = copy->getPrevNode();
  for (unsigned distance = 0;
       op && isMemoryEffectFree(op) && distance < kMaxDistance; ++distance)
    op = op->getPrevNode();
  auto fill = dyn_cast_or_null<linalg::LinalgOp>(op);
  return fill && fill.getNumDpsInits() == 1 &&
                 fill.getDpsInits()[0] == subview.getSource() &&
                 hasPurePayload(op)
             ? op
             : nullptr;
}

/// Copies a full tile with static sizes, which LLVM turns into vector moves.
static Operation *createTileCopy(Rewriter &rewriter, Location loc, Value source,
                                 Value destination, const TileCopy &tile) {
  Value isFull;
  for (auto [size, fullSize] :
       llvm::zip_equal(getBufferSizes(rewriter, loc, source), tile.fullShape)) {
    Value isEqual = rewriter.createOrFold<arith::CmpIOp>(
        loc, arith::CmpIPredicate::eq,
        getValueOrCreateConstantIndexOp(rewriter, loc, size),
        arith::ConstantIndexOp::create(rewriter, loc, fullSize));
    isFull = isFull ? rewriter.createOrFold<arith::AndIOp>(loc, isFull, isEqual)
                    : isEqual;
  }
  auto ifOp = scf::IfOp::create(rewriter, loc, isFull, /*withElseRegion=*/true);
  rewriter.setInsertionPoint(ifOp.thenYield());

  auto castToFull = [&](Value buffer) {
    return rewriter.createOrFold<memref::CastOp>(
        loc, cast<MemRefType>(buffer.getType()).clone(tile.fullShape), buffer);
  };
  Value fullSource = castToFull(source);
  createCopy(rewriter, loc, fullSource, castToFull(destination));
  if (tile.fill)
    rewriter.moveOpBefore(tile.fill, ifOp.elseYield());
  rewriter.setInsertionPoint(ifOp.elseYield());
  createLoops(rewriter, loc, source, destination);
  return ifOp;
}

static void lowerCopy(Rewriter &rewriter, memref::CopyOp copy,
                      const TileCopy &tile, Report &report) {
  Value source = skipCasts(copy.getSource()),
        destination = skipCasts(copy.getTarget());
  auto type = dyn_cast<MemRefType>(source.getType());
  if (!type && !(type = dyn_cast<MemRefType>(destination.getType())))
    return report.addMissedRemark(copy,
                                  "the copy calls the runtime library, since "
                                  "the rank of neither buffer is known");
  rewriter.setInsertionPoint(copy);
  Location loc = copy.getLoc();
  for (Value *buffer : {&source, &destination})
    if (auto unranked = dyn_cast<UnrankedMemRefType>(buffer->getType()))
      *buffer = memref::CastOp::create(
          rewriter, loc,
          getDynamicType(
              RankedTensorType::get(type.getShape(), type.getElementType()),
              unranked.getMemorySpace()),
          *buffer);
  // Casts may have hidden that the shapes contradict each other.
  if (failed(verifyCompatibleShape(source.getType(), destination.getType())))
    return;
  Operation *lowered =
      tile.fullShape.empty()
          ? createCopy(rewriter, loc, source, destination)
          : createTileCopy(rewriter, loc, source, destination, tile);
  report.addPassedRemark(copy, "lowered without the runtime library");
  lowered->setDiscardableAttrs(copy->getDiscardableAttrDictionary());
  rewriter.remapHandles(copy, lowered);
  SmallVector<Value> operands(copy->getOperands());
  rewriter.eraseOp(copy);
  eraseUnusedProducers(rewriter, operands);
}

LogicalResult hone::lowerCopies(Rewriter &rewriter, const Targets &targets,
                                Report &report) {
  // All scopes look up their globals in one symbol table.
  ModuleCacheRef moduleCache;
  ModuleCache::Activation activation(moduleCache.get());
  SmallVector<std::pair<memref::CopyOp, TileCopy>, 0> copies;
  DenseMap<Operation *, std::unique_ptr<MemRefAccesses>> accessesByScope;
  targets.walk([&](Operation *op) {
    auto copy = dyn_cast<memref::CopyOp>(op);
    if (!copy || llvm::all_of(op->getOperandTypes(), lowersToMemcpy))
      return;
    TileCopy &tile = copies.emplace_back(copy, TileCopy()).second;
    for (Value buffer : op->getOperands())
      if (tile.fullShape.empty())
        tile.fullShape = getFullTileShape(buffer);
    if (!llvm::all_of(op->getOperands(), [&](Value buffer) {
          auto type = dyn_cast<MemRefType>(skipCasts(buffer).getType());
          return type && hasStrides(type) &&
                 succeeded(
                     verifyCompatibleShape(type.getShape(), tile.fullShape));
        }))
      tile.fullShape.clear();
    Operation *fill = tile.fullShape.empty()
                          ? nullptr
                          : findPaddingFill(copy, tile.fullShape);
    if (!fill || !targets.contains(fill))
      return;
    std::unique_ptr<MemRefAccesses> &accesses = accessesByScope[getScope(op)];
    if (!accesses)
      accesses = std::make_unique<MemRefAccesses>(getScope(op));
    if (!accesses->mayOverlap(
            accesses->getLocation(copy.getSource()),
            accesses->getLocation(fill->getOperands().back())))
      tile.fill = fill;
  });
  for (auto &[copy, tile] : copies)
    lowerCopy(rewriter, copy, tile, report);
  return success();
}
