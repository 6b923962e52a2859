//===- Accesses.cpp - Which elements an op touches ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Subset/Accesses.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "mlir/Dialect/Affine/IR/AffineMemoryOpInterfaces.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Interfaces/MaskableOpInterface.h"
#include "mlir/Interfaces/SubsetOpInterface.h"
#include "mlir/Interfaces/VectorInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

bool hone::hasTensors(Operation *op) {
  auto anyIsTensor = [](auto values) { return llvm::any_of(values, isTensor); };
  if (anyIsTensor(op->getResults()) || anyIsTensor(op->getOperands()))
    return true;
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (anyIsTensor(block.getArguments()))
        return true;
  return false;
}

static SliceRanges getElementSlice(ValueRange indices, MLIRContext *context) {
  Attribute one = Builder(context).getIndexAttr(1);
  return llvm::map_to_vector<4>(
      indices, [&](Value index) { return Range{index, one, one}; });
}

/// Whether LLVM packs the lanes of `type` more tightly than a memref does.
static bool hasPackedLanes(VectorType type) {
  return type.getElementType().isIntOrFloat() &&
         type.getElementTypeBitWidth() % 8 != 0;
}

/// The slice of a load or a store of an element or a vector.
template <typename OpTy>
static std::optional<SliceRanges> getLoadStoreSlice(OpTy op, Type valueType) {
  SliceRanges box = getElementSlice(op.getIndices(), op.getContext());
  if (valueType == op.getMemRefType().getElementType())
    return box;
  auto vector = cast<VectorType>(valueType);
  if (vector.isScalable() || hasPackedLanes(vector) ||
      vector.getRank() > int64_t(box.size()))
    return std::nullopt;
  for (auto [range, size, extent] :
       llvm::zip(llvm::reverse(box), llvm::reverse(vector.getShape()),
                 llvm::reverse(op.getMemRefType().getShape()))) {
    // LLVM's lowering continues in the next row.
    if (ShapedType::isStatic(extent) &&
        getConstantIntValue(range.offset).value_or(0) > extent - size)
      return std::nullopt;
    range.size = Builder(op.getContext()).getIndexAttr(size);
  }
  return box;
}

/// The element of an affine load or store whose map only selects operands.
template <typename InterfaceTy>
static std::optional<SliceRanges> getAffineElementSlice(InterfaceTy op,
                                                        Value element) {
  if (element.getType() != op.getMemRefType().getElementType())
    return std::nullopt;
  Builder builder(op.getContext());
  AffineMap map = op.getAffineMap();
  SliceRanges box;
  for (AffineExpr expr : map.getResults()) {
    OpFoldResult index;
    if (auto constant = dyn_cast<AffineConstantExpr>(expr))
      index = builder.getIndexAttr(constant.getValue());
    else if (auto dim = dyn_cast<AffineDimExpr>(expr))
      index = op.getMapOperands()[dim.getPosition()];
    else
      return std::nullopt;
    box.push_back({index, builder.getIndexAttr(1), builder.getIndexAttr(1)});
  }
  return box;
}

static std::optional<SliceRanges>
getTransferSlice(VectorTransferOpInterface transfer) {
  VectorType type = transfer.getVectorType();
  if (type.isScalable() ||
      (hasPackedLanes(type) && isBuffer(transfer.getBase())) ||
      isa<VectorType>(transfer.getShapedType().getElementType()))
    return std::nullopt;
  Builder builder(type.getContext());
  SliceRanges box = getElementSlice(transfer.getIndices(), type.getContext());
  for (auto [expr, size] :
       llvm::zip(transfer.getPermutationMap().getResults(), type.getShape()))
    if (auto dim = dyn_cast<AffineDimExpr>(expr))
      box[dim.getPosition()].size = builder.getIndexAttr(size);
  return box;
}

bool hone::isSlice(OpOperand &source) {
  Operation *op = source.getOwner();
  if (isa<tensor::ExtractSliceOp>(op))
    return true;
  auto extraction = dyn_cast<SubsetExtractionOpInterface>(op);
  return extraction && &extraction.getSourceOperand() == &source &&
         isa<RankedTensorType>(op->getResult(0).getType()) &&
         getAccessedSlice(source);
}

std::optional<SliceRanges> hone::getAccessedSlice(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (isa<linalg::LinalgOp>(op))
    return std::nullopt;
  auto toRanges = [](auto &&offsets, auto &&sizes, auto &&strides) {
    SliceRanges box;
    for (auto [offset, size, stride] : llvm::zip(offsets, sizes, strides))
      box.push_back({offset, size, stride});
    return box;
  };
  if (isa<tensor::ExtractSliceOp, memref::SubViewOp>(op) ||
      (isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op) &&
       operand.getOperandNumber() == 1)) {
    auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
    return toRanges(slice.getMixedOffsets(), slice.getMixedSizes(),
                    slice.getMixedStrides());
  }
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return getElementSlice(extract.getIndices(), op->getContext());
  if (auto insert = dyn_cast<tensor::InsertOp>(op))
    return getElementSlice(insert.getIndices(), op->getContext());
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op))
    return getTransferSlice(transfer);
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return getLoadStoreSlice(load, load.getType());
  if (auto load = dyn_cast<vector::LoadOp>(op))
    return getLoadStoreSlice(load, load.getType());
  if (auto store = dyn_cast<memref::StoreOp>(op);
      store && operand.getOperandNumber() == 1)
    return getLoadStoreSlice(store, store.getValue().getType());
  if (auto store = dyn_cast<vector::StoreOp>(op))
    return getLoadStoreSlice(store, store.getVectorType());
  if (auto load = dyn_cast<affine::AffineReadOpInterface>(op))
    return getAffineElementSlice(load, load.getValue());
  if (auto store = dyn_cast<affine::AffineWriteOpInterface>(op);
      store && operand.getOperandNumber() == 1)
    return getAffineElementSlice(store, store.getValueToStore());
  auto extraction = dyn_cast<SubsetExtractionOpInterface>(op);
  auto subset = dyn_cast<SubsetOpInterface>(op);
  if (extraction && subset && &extraction.getSourceOperand() == &operand)
    if (FailureOr<HyperrectangularSlice> slice =
            subset.getAccessedHyperrectangularSlice();
        succeeded(slice))
      return toRanges(slice->getMixedOffsets(), slice->getMixedSizes(),
                      slice->getMixedStrides());
  return std::nullopt;
}

static bool isMasked(Operation *op) {
  auto transfer = dyn_cast<VectorTransferOpInterface>(op);
  auto maskable = dyn_cast<vector::MaskableOpInterface>(op);
  return (transfer && transfer.getMask()) || (maskable && maskable.isMasked());
}

bool hone::overwritesAccessedSlice(OpOperand &destination) {
  Operation *op = destination.getOwner();
  if (destination.getOperandNumber() != 1)
    return false;
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op))
    return !isMasked(op) && getTransferSlice(transfer);
  if (isa<memref::StoreOp, vector::StoreOp>(op))
    return getAccessedSlice(destination).has_value();
  return isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp,
             tensor::InsertOp>(op);
}

/// Whether `map` leads from the iterations of `op` to each index of `shape`.
static bool isSurjectiveIndexingMap(linalg::LinalgOp op, AffineMap map,
                                    ArrayRef<int64_t> shape) {
  if (map.isPermutation())
    return true;
  llvm::SmallBitVector used(map.getNumDims());
  for (auto [expr, size] : llvm::zip(map.getResults(), shape)) {
    auto dim = dyn_cast<AffineDimExpr>(expr);
    if (dim && !used.test(dim.getPosition()))
      used.set(dim.getPosition());
    else if (size != 1 || expr != 0)
      return false;
  }
  // A loop without iterations writes nothing.
  for (auto [loop, tripCount] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!used.test(loop) && tripCount <= 0)
      return false;
  return true;
}

bool hone::mayWritePartially(OpOperand &destination) {
  Operation *op = destination.getOwner();
  auto type = cast<ShapedType>(destination.get().getType());
  if (!type.hasRank() || isa<linalg::FillOp>(op))
    return !type.hasRank();
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op))
    return !isSurjectiveIndexingMap(
        linalgOp, linalgOp.getMatchingIndexingMap(&destination),
        type.getShape());
  if (!overwritesAccessedSlice(destination))
    return isa<VectorTransferOpInterface>(op);
  SliceRanges box = *getAccessedSlice(destination);
  return !llvm::all_of(llvm::zip(box, type.getShape()), [](auto pair) {
    auto [range, extent] = pair;
    return isZeroInteger(range.offset) && isOneInteger(range.stride) &&
           ShapedType::isStatic(extent) &&
           getConstantIntValue(range.size).value_or(-1) >= extent;
  });
}

bool hone::isElementwiseAccess(OpOperand &input, OpOperand &destination) {
  Operation *owner = input.getOwner();
  auto op = dyn_cast<linalg::LinalgOp>(owner);
  if (!op) {
    auto bufferizable = dyn_cast<bufferization::BufferizableOpInterface>(owner);
    bufferization::BufferizationOptions options;
    return bufferizable &&
           bufferizable.bufferizesToElementwiseAccess(
               bufferization::AnalysisState(options), {&input, &destination});
  }
  AffineMap written = op.getMatchingIndexingMap(&destination);
  AffineMap read = op.getMatchingIndexingMap(&input);
  if (!written.isPermutation() ||
      read.getNumResults() != written.getNumResults())
    return false;
  if (read == written)
    return true;
  // Lowerings of TOSA index a dimension of size 1 with 0.
  return llvm::all_of(llvm::seq(read.getNumResults()), [&](unsigned dim) {
    return read.getResult(dim) == written.getResult(dim) ||
           (read.getResult(dim) == 0 && op.getShape(&destination)[dim] == 1);
  });
}

Insertion hone::getInsertion(Operation *op) {
  bool isInsertion = isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp,
                         bufferization::MaterializeInDestinationOp>(op);
  if (auto copy = dyn_cast<linalg::CopyOp>(op))
    isInsertion = copy.hasPureTensorSemantics() &&
                  op->getOperand(0).getType() == op->getOperand(1).getType();
  if (!isInsertion)
    return {};
  return {&op->getOpOperand(0), &op->getOpOperand(1)};
}

AffineMap hone::getCopyMap(Operation *op) {
  if (op->getNumOperands() != 2 || op->getNumRegions() != 1)
    return {};
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  if (!linalgOp || !llvm::hasSingleElement(*linalgOp.getBlock()) ||
      linalgOp.getNumDpsInputs() != 1 || isa<linalg::FillOp>(op) ||
      !isa<ShapedType>(op->getOperand(0).getType()) ||
      linalgOp.getBlock()->front().getOperand(0) !=
          linalgOp.getBlock()->getArgument(0))
    return {};
  SmallVector<AffineMap> maps = linalgOp.getIndexingMapsArray();
  AffineMap inverse = inversePermutation(maps[1]);
  if (!inverse || mayWritePartially(op->getOpOperand(1)) ||
      !llvm::all_of(maps[0].getResults(), [](AffineExpr expr) {
        return isa<AffineDimExpr>(expr) || expr == 0;
      }))
    return {};
  return maps[0].compose(inverse);
}

bool hone::isPlainCopy(Operation *op) {
  if (isa<memref::CopyOp>(op))
    return true;
  AffineMap map = getCopyMap(op);
  if (!map)
    return false;
  ArrayRef<int64_t> shape =
      cast<ShapedType>(op->getOperand(0).getType()).getShape();
  return shape == cast<ShapedType>(op->getOperand(1).getType()).getShape() &&
         llvm::all_of(llvm::seq(map.getNumResults()), [&](unsigned dim) {
           return shape[dim] == 1 ||
                  map.getResult(dim) == getAffineDimExpr(dim, op->getContext());
         });
}

OpFoldResult hone::getSplatValue(Operation *op) {
  if (!op || op->getNumResults() != 1 ||
      !isa<RankedTensorType>(op->getResult(0).getType()))
    return nullptr;
  if (isa<linalg::FillOp, tensor::SplatOp>(op))
    return op->getOperand(0);
  auto constant = dyn_cast<arith::ConstantOp>(op);
  auto splat =
      constant ? dyn_cast<SplatElementsAttr>(constant.getValue()) : nullptr;
  if (splat && (splat.getElementType().isSignlessIntOrIndexOrFloat()))
    return splat.getSplatValue<Attribute>();
  return nullptr;
}

bool hone::hasNegativePadding(Operation *op) {
  auto pad = dyn_cast<tensor::PadOp>(op);
  auto isNegative = [](OpFoldResult amount) {
    return getConstantIntValue(amount).value_or(0) < 0;
  };
  return pad && (llvm::any_of(pad.getMixedLowPad(), isNegative) ||
                 llvm::any_of(pad.getMixedHighPad(), isNegative));
}

OpOperand *hone::getTiedDestination(Value result) {
  auto dps = result.getDefiningOp<DestinationStyleOpInterface>();
  return dps ? dps.getTiedOpOperand(cast<OpResult>(result)) : nullptr;
}

OpFoldResult
hone::findDimensionSize(Value &tensor, int64_t dimension,
                        function_ref<OpOperand *(Value)> getDestination) {
  constexpr unsigned kMaxSteps = 256;
  for (unsigned steps = 0; steps < kMaxSteps; ++steps) {
    auto type = dyn_cast<RankedTensorType>(tensor.getType());
    if (!type || dimension < 0 || dimension >= type.getRank())
      break;
    if (!type.isDynamicDim(dimension))
      return Builder(type.getContext())
          .getIndexAttr(type.getDimSize(dimension));
    if (auto empty = tensor.getDefiningOp<tensor::EmptyOp>())
      return empty.getDynamicSize(dimension);
    if (auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>())
      return slice.getSizes()[type.getDynamicDimIndex(dimension)];
    if (auto expand = tensor.getDefiningOp<tensor::ExpandShapeOp>())
      return expand.getMixedOutputShape()[dimension];
    if (auto cast = tensor.getDefiningOp<tensor::CastOp>())
      tensor = cast.getSource();
    else if (OpOperand *init = getSharedOutputInit(tensor))
      tensor = init->get();
    else if (OpOperand *destination = getDestination(tensor))
      tensor = destination->get();
    else
      break;
  }
  return nullptr;
}

bool hone::isWholeTensor(Value tensor, const SliceRanges &ranges) {
  return llvm::all_of(ranges,
                      [](Range range) {
                        return isZeroInteger(range.offset) &&
                               isOneInteger(range.stride);
                      }) &&
         llvm::all_of(llvm::enumerate(ranges), [&](auto entry) {
           Value source = tensor;
           OpFoldResult size = findDimensionSize(source, entry.index());
           return size && isEqualConstantIntOrValue(size, entry.value().size);
         });
}

std::optional<int64_t> hone::getNumElements(Value tensor) {
  auto type = cast<ShapedType>(tensor.getType());
  if (!type.hasStaticShape())
    return std::nullopt;
  int64_t count = 1;
  for (int64_t size : type.getShape())
    if (llvm::MulOverflow(count, size, count))
      return std::nullopt;
  return count;
}

bool hone::isReshape(Operation *op) {
  return isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::ReshapeOp,
             tensor::CastOp>(op);
}

/// The operand that the op or loop of `value` updates in place, or null.
static OpOperand *getUpdatedOperand(Value value, int &remainingSteps) {
  auto result = dyn_cast<OpResult>(value);
  if (!result || --remainingSteps < 0)
    return nullptr;
  BlockArgument iterArg = getTiedIterArg(result);
  if (!iterArg || hasSharedOutputs(result.getOwner()))
    return getTiedDestination(value);
  auto loop = cast<LoopLikeOpInterface>(result.getOwner());
  Value yielded = loop.getTiedLoopYieldedValue(iterArg)->get();
  while (OpOperand *operand = getUpdatedOperand(yielded, remainingSteps))
    yielded = operand->get();
  return yielded == iterArg ? loop.getTiedLoopInit(iterArg) : nullptr;
}

SmallVector<Value> hone::getUpdateChain(Value value) {
  SmallVector<Value> chain = {value};
  int remainingSteps = kMaxUpdateSteps;
  while (OpOperand *operand = getUpdatedOperand(chain.back(), remainingSteps))
    chain.push_back(operand->get());
  return chain;
}
