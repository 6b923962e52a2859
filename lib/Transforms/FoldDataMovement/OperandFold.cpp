//===- OperandFold.cpp - Folds a copy into one reader ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/FoldDataMovement/OperandFold.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::hone;

/// What a dynamic size counts as when strides are compared.
static constexpr double kAssumedDynamicSize = 1024;

static ArrayRef<int64_t> getShapeOf(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

/// The entries of `values` whose entry in `shape` is not 1.
template <typename T>
static SmallVector<T> dropUnitDims(ArrayRef<T> values,
                                   ArrayRef<int64_t> shape) {
  SmallVector<T> kept;
  for (auto [value, size] : llvm::zip_equal(values, shape))
    if (size != 1)
      kept.push_back(value);
  return kept;
}

bool hone::isUnitReshape(Operation *op) {
  if (!isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp>(op))
    return false;
  ArrayRef<int64_t> from = getShapeOf(op->getOperand(0)),
                    to = getShapeOf(op->getResult(0));
  return dropUnitDims(from, from) == dropUnitDims(to, to);
}

bool hone::isDataMovement(Operation *op) {
  AffineMap map = op->getNumResults() == 1 ? getCopyMap(op) : AffineMap();
  auto type =
      map ? dyn_cast<RankedTensorType>(op->getOperand(0).getType()) : nullptr;
  if (!type || type.getEncoding() ||
      cast<RankedTensorType>(op->getResult(0).getType()).getEncoding())
    return false;
  // Any other init, such as an `alloc_tensor`, is a buffer that was asked for.
  Value init = op->getOperand(1);
  if (auto slice = init.getDefiningOp<tensor::ExtractSliceOp>())
    init = slice.getSource();
  // A size that only one side knows could contradict those of a reader.
  return init.getDefiningOp<tensor::EmptyOp>() &&
         llvm::all_of(
             llvm::zip(map.getResults(), type.getShape()), [&](auto entry) {
               auto [expr, size] = entry;
               auto dim = dyn_cast<AffineDimExpr>(expr);
               return size != 0 &&
                      (!dim ||
                       size == getShapeOf(op->getResult(0))[dim.getPosition()]);
             });
}

OperandFold::OperandFold(Operation *producer, OpOperand &input)
    : producer(producer), source(producer->getOperand(0)),
      reader(cast<linalg::LinalgOp>(input.getOwner())),
      operandIndex(input.getOperandNumber()),
      loopRanges(reader.getStaticLoopRanges()) {
  AffineExpr zero = getAffineConstantExpr(0, producer->getContext());
  for (AffineExpr expr : reader.getMatchingIndexingMap(&input).getResults())
    resultSubscripts.push_back({expr});
  for (Operation *view = input.get().getDefiningOp(); view != producer;
       view = view->getOperand(0).getDefiningOp()) {
    Subscripts inner = std::exchange(resultSubscripts, {});
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(view)) {
      llvm::SmallBitVector dropped = slice.getDroppedDims();
      Subscript *next = inner.begin();
      for (auto [dim, range] :
           llvm::enumerate(*getAccessedSlice(view->getOpOperand(0)))) {
        assert((dropped[dim] || !next->range) && "expected at most one slice");
        resultSubscripts.push_back({dropped[dim] ? zero : next++->expr, range});
      }
      continue;
    }
    SmallVector<Subscript> kept =
        dropUnitDims<Subscript>(inner, getShapeOf(view->getResult(0)));
    Subscript *next = kept.begin();
    for (int64_t size : getShapeOf(view->getOperand(0)))
      resultSubscripts.push_back(size == 1 ? Subscript{zero} : *next++);
  }
  for (auto [expr, size] :
       llvm::zip_equal(getCopyMap(producer).getResults(), getShapeOf(source))) {
    auto dim = dyn_cast<AffineDimExpr>(expr);
    Subscript subscript =
        dim ? resultSubscripts[dim.getPosition()] : Subscript{zero};
    sourceSubscripts.push_back(subscript);
    auto sliceSize =
        subscript.range ? dyn_cast<Attribute>(subscript.range->size) : nullptr;
    shape.push_back(sliceSize         ? cast<IntegerAttr>(sliceSize).getInt()
                    : subscript.range ? ShapedType::kDynamic
                                      : size);
  }
  if (!isa<linalg::GenericOp>(reader))
    namedMap = findNamedMap();
}

AffineMap OperandFold::getSourceMap() const {
  return AffineMap::get(
      loopRanges.size(), 0,
      llvm::map_to_vector(sourceSubscripts, std::mem_fn(&Subscript::expr)),
      reader.getContext());
}

/// Tries the reader's own map with its non-unit dimensions in the order of the
/// source. The source then gets the unit dimensions of the old operand.
AffineMap OperandFold::findNamedMap() const {
  AffineMap oldMap = reader.getIndexingMapsArray()[operandIndex];
  ArrayRef<int64_t> oldShape = getShapeOf(reader->getOperand(operandIndex));
  SmallVector<AffineExpr> exprs =
      dropUnitDims(getSourceMap().getResults(), shape);
  SmallVector<AffineExpr> oldExprs =
      dropUnitDims(oldMap.getResults(), oldShape);
  if (exprs == oldExprs)
    return oldMap;
  // Its verifier accepts a broadcast batch only if nothing is transposed.
  auto batched = dyn_cast<linalg::BatchMatmulOp>(*reader);
  if (batched && !batched.hasUserDefinedMaps() &&
      exprs ==
          dropUnitDims(oldMap.getResults().drop_front(), oldShape.drop_front()))
    return oldMap.dropResult(0);
  if (!isa<linalg::MatmulOp, linalg::BatchMatmulOp, linalg::ContractOp,
           linalg::ElementwiseOp, linalg::TransposeOp>(*reader) ||
      !std::ranges::is_permutation(exprs, oldExprs))
    return {};
  SmallVector<AffineExpr> results(oldMap.getResults());
  AffineExpr *next = exprs.begin();
  for (auto [result, size] : llvm::zip_equal(results, oldShape))
    if (size != 1)
      result = *next++;
  if (batched && (results.size() != 3 || results[0] != oldMap.getResult(0)))
    return {};
  return AffineMap::get(oldMap.getNumDims(), 0, results, oldMap.getContext());
}

/// The distance between the elements of `tensor` that consecutive iterations of
/// the reader access.
double OperandFold::getInnerStride(Value tensor,
                                   const Subscripts &subscripts) const {
  unsigned loop = loopRanges.size();
  while (loop && loopRanges[loop - 1] == 1)
    --loop;
  double stride = 0, extent = 1;
  for (auto [subscript, size] :
       llvm::reverse(llvm::zip_equal(subscripts, getShapeOf(tensor)))) {
    if (loop && subscript.expr.isFunctionOfDim(loop - 1))
      stride += extent;
    extent *= ShapedType::isStatic(size) ? size : kAssumedDynamicSize;
  }
  return stride;
}

bool OperandFold::readsElementsOnce() const {
  return executesAtMostOnce(reader, producer->getResult(0)) &&
         llvm::all_of(
             llvm::seq<unsigned>(loopRanges.size()), [&](unsigned loop) {
               return loopRanges[loop] == 1 ||
                      llvm::any_of(
                          resultSubscripts, [&](const Subscript &subscript) {
                            return subscript.expr ==
                                   getAffineDimExpr(loop, reader.getContext());
                          });
             });
}

StringRef OperandFold::check(bool hasOtherReaders) const {
  SmallVector<AffineMap> maps = reader.getIndexingMapsArray();
  maps[operandIndex] = namedMap ? namedMap : getSourceMap();
  if (!inversePermutation(concatAffineMaps(maps, reader.getContext())))
    return "takes the bound of a loop from this operand alone";
  if (!keepsOpName() &&
      (isa<linalg::ConvolutionOpInterface>(*reader) ||
       reader.getBlock()->getNumArguments() != reader->getNumOperands()))
    return "has fixed indexing maps";
  // One strided pass over the source is no more than the producer makes.
  bool readsOnce = readsElementsOnce();
  if (readsOnce && !hasOtherReaders)
    return "";
  double oldStride = getInnerStride(producer->getResult(0), resultSubscripts);
  double newStride = getInnerStride(source, sourceSubscripts);
  if (newStride > oldStride)
    return "would read the source repeatedly with a larger stride";
  Operation *view = source.getDefiningOp();
  while (view && isUnitReshape(view))
    view = view->getOperand(0).getDefiningOp();
  bool isBroadcast =
      dropUnitDims(getShapeOf(source), getShapeOf(source)).size() <
      dropUnitDims(getShapeOf(producer->getResult(0)),
                   getShapeOf(producer->getResult(0)))
          .size();
  // A lowered pack transposes an expansion; a promotion copies a slice.
  bool isPacking =
      isa_and_present<tensor::ExpandShapeOp>(view) ||
      (isa_and_present<tensor::ExtractSliceOp>(view) && newStride == oldStride);
  return isPacking && !isBroadcast && !readsOnce
             ? "reads the packed elements repeatedly"
             : "";
}

/// The slice of the source that is read, in the rank of the reader's new map.
Value OperandFold::createOperand(Rewriter &rewriter) const {
  Location loc = reader.getLoc();
  auto type = cast<RankedTensorType>(source.getType());
  SmallVector<int64_t> expandedShape = shape, reducedShape = shape;
  if (namedMap) {
    ArrayRef<int64_t> oldShape = getShapeOf(reader->getOperand(operandIndex))
                                     .take_back(namedMap.getNumResults());
    SmallVector<int64_t> sizes = dropUnitDims<int64_t>(shape, shape);
    int64_t *next = sizes.begin();
    expandedShape = llvm::map_to_vector(
        oldShape, [&](int64_t size) { return size == 1 ? 1 : *next++; });
    if (expandedShape != shape)
      reducedShape = sizes;
  }
  Value operand = source;
  if (reducedShape != shape ||
      llvm::any_of(sourceSubscripts, [](const Subscript &subscript) {
        return subscript.range;
      })) {
    SmallVector<Range> ranges;
    for (auto [dim, subscript] : llvm::enumerate(sourceSubscripts))
      ranges.push_back(subscript.range ? *subscript.range
                                       : Range{rewriter.getIndexAttr(0),
                                               tensor::getMixedSize(
                                                   rewriter, loc, source, dim),
                                               rewriter.getIndexAttr(1)});
    auto [offsets, sizes, strides] = getOffsetsSizesAndStrides(ranges);
    operand =
        tensor::ExtractSliceOp::create(rewriter, loc, type.clone(reducedShape),
                                       source, offsets, sizes, strides);
  }
  if (expandedShape == reducedShape)
    return operand;
  // A unit dimension joins the group of the next other one, or the last group.
  SmallVector<ReassociationIndices> groups(reducedShape.size());
  size_t group = 0;
  for (auto [dim, size] : llvm::enumerate(expandedShape)) {
    if (!groups.empty())
      groups[std::min(group, groups.size() - 1)].push_back(dim);
    group += size != 1;
  }
  return tensor::ExpandShapeOp::create(rewriter, loc, type.clone(expandedShape),
                                       operand, groups);
}

Operation *OperandFold::apply(Rewriter &rewriter) const {
  rewriter.setInsertionPoint(reader);
  // A `linalg.reduce` derives these from its operands.
  SmallVector<utils::IteratorType> iterators = reader.getIteratorTypesArray();
  Value operand = createOperand(rewriter);
  SmallVector<AffineMap> maps = reader.getIndexingMapsArray();
  AffineMap oldMap =
      std::exchange(maps[operandIndex], namedMap ? namedMap : getSourceMap());
  rewriter.modifyOpInPlace(reader, [&] {
    reader->setOperand(operandIndex, operand);
    if (!keepsOpName() || maps[operandIndex] == oldMap)
      return;
    if (auto transpose = dyn_cast<linalg::TransposeOp>(*reader))
      transpose.setPermutation(
          llvm::map_to_vector(inversePermutation(namedMap).getResults(),
                              [](AffineExpr expr) -> int64_t {
                                return cast<AffineDimExpr>(expr).getPosition();
                              }));
    else
      reader->setAttr("indexing_maps", rewriter.getAffineMapArrayAttr(maps));
  });
  if (keepsOpName())
    return reader;
  auto generic = linalg::GenericOp::create(
      rewriter, reader.getLoc(), reader->getResultTypes(),
      reader.getDpsInputs(), reader.getDpsInits(), maps, iterators);
  generic.getRegion().takeBody(reader->getRegion(0));
  generic->setDiscardableAttrs(reader->getDiscardableAttrDictionary());
  generic->removeAttr(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  rewriter.remapHandles(reader, generic);
  rewriter.replaceOp(reader, generic);
  return generic;
}

void hone::foldTransposedOperands(Rewriter &rewriter, Operation *op,
                                  Report &report) {
  for (OpOperand *input : cast<linalg::LinalgOp>(op).getDpsInputOperands()) {
    while (auto transpose = input->get().getDefiningOp<linalg::TransposeOp>()) {
      if (!transpose->hasOneUse() || !isDataMovement(transpose))
        break;
      OperandFold fold(transpose, *input);
      if (!fold.keepsOpName() || !fold.check(/*hasOtherReaders=*/false).empty())
        break;
      fold.apply(rewriter);
      rewriter.eraseOp(transpose);
      report.addPassedRemark(op, "reads the source of a transpose directly");
    }
  }
}
