//===- CarriedValuesOpInterface.cpp - SCF and Affine interface models -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Interfaces/CarriedValuesOpInterface.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::hone;

#include "hone/Interfaces/CarriedValuesOpInterface.cpp.inc"

// RegionBranchOpInterface cannot stand in for these interface models: it hides
// reductions, and leaves out edges when it knows a trip count.

namespace {
template <typename Model, typename OpTy>
using CarriedValuesModel = CarriedValuesOpInterface::ExternalModel<Model, OpTy>;

template <typename OpTy>
struct ForOpInterfaceModel
    : CarriedValuesModel<ForOpInterfaceModel<OpTy>, OpTy> {
  void forEachCarriedValue(Operation *op, CarriedValueCallback callback) const {
    auto loop = cast<OpTy>(op);
    for (auto [argument, result, init, yielded] :
         llvm::zip_equal(loop.getRegionIterArgs(), op->getResults(),
                         op->getOpOperands().take_back(op->getNumResults()),
                         loop.getBody()->back().getOpOperands()))
      callback({CarriedValue::Forwarded,
                {argument, result},
                {&init, &yielded},
                /*combiners=*/{}});
  }
};

struct WhileOpInterfaceModel
    : CarriedValuesModel<WhileOpInterfaceModel, scf::WhileOp> {
  void forEachCarriedValue(Operation *op, CarriedValueCallback callback) const {
    auto loop = cast<scf::WhileOp>(op);
    for (auto [argument, init, yielded] :
         llvm::zip_equal(loop.getBeforeArguments(), op->getOpOperands(),
                         loop.getYieldOp()->getOpOperands()))
      callback({CarriedValue::Forwarded, {argument}, {&init, &yielded}, {}});
    for (auto [argument, result, passed] :
         llvm::zip_equal(loop.getAfterArguments(), op->getResults(),
                         loop.getConditionOp()->getOpOperands().drop_front()))
      callback({CarriedValue::Forwarded, {argument, result}, {&passed}, {}});
  }

  bool neverFinishes(Operation *op) const {
    return matchPattern(cast<scf::WhileOp>(op).getConditionOp().getCondition(),
                        m_One());
  }
};

/// For ops whose results come from whichever yield ends them.
template <typename OpTy, typename YieldTy>
struct BranchOpInterfaceModel
    : CarriedValuesModel<BranchOpInterfaceModel<OpTy, YieldTy>, OpTy> {
  static SmallVector<Operation *, 2> getYields(Operation *op) {
    SmallVector<Operation *, 2> yields;
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (isa<YieldTy>(block.back()))
          yields.push_back(&block.back());
    return yields;
  }

  void forEachCarriedValue(Operation *op, CarriedValueCallback callback) const {
    SmallVector<Operation *, 2> yields = getYields(op);
    // Nothing says what another dialect's terminator passes to the results.
    bool hasOtherExit = llvm::any_of(op->getRegions(), [](Region &region) {
      return llvm::any_of(region, [](Block &block) {
        return block.hasNoSuccessors() && !isa<YieldTy>(block.back());
      });
    });
    if (hasOtherExit)
      return;
    for (OpResult result : op->getResults()) {
      CarriedValue carried{CarriedValue::Forwarded, {result}, {}, {}};
      for (Operation *yield : yields)
        carried.sources.push_back(
            &yield->getOpOperand(result.getResultNumber()));
      callback(std::move(carried));
    }
  }

  bool neverFinishes(Operation *op) const { return getYields(op).empty(); }
};

struct ForallOpInterfaceModel
    : CarriedValuesModel<ForallOpInterfaceModel, scf::ForallOp> {
  void forEachCarriedValue(Operation *op, CarriedValueCallback callback) const {
    auto loop = cast<scf::ForallOp>(op);
    Operation *terminator = loop.getTerminator();
    for (auto [argument, result, init] :
         llvm::zip_equal(loop.getRegionIterArgs(), op->getResults(),
                         op->getOpOperands().take_back(op->getNumResults()))) {
      CarriedValue carried{
          CarriedValue::Forwarded, {argument, result}, {&init}, {}};
      for (OpOperand &use : argument.getUses()) {
        auto combiner = dyn_cast<ParallelCombiningOpInterface>(use.getOwner());
        if (!combiner || combiner->getParentOp() != terminator)
          continue;
        MutableOperandRange updated = combiner.getUpdatedDestinations();
        if (updated.size() != 1) {
          carried.kind = CarriedValue::Fixed;
          break;
        }
        if (&updated[0] == &use) {
          carried.kind = CarriedValue::Combined;
          carried.combiners.push_back(combiner);
        }
      }
      callback(std::move(carried));
    }
  }
};

struct ParallelOpInterfaceModel
    : CarriedValuesModel<ParallelOpInterfaceModel, scf::ParallelOp> {
  static scf::ReduceOp getReduce(Operation *op) {
    return cast<scf::ReduceOp>(op->getRegion(0).front().back());
  }

  void forEachCarriedValue(Operation *op, CarriedValueCallback callback) const {
    scf::ReduceOp reduce = getReduce(op);
    for (auto [result, init, reduced, region] :
         llvm::zip_equal(op->getResults(),
                         op->getOpOperands().take_back(op->getNumResults()),
                         reduce->getOpOperands(), reduce->getRegions())) {
      Block &body = region.front();
      bool isPure = llvm::all_of(body.without_terminator(), [](Operation &op) {
        return wouldOpBeTriviallyDead(&op);
      });
      callback({isPure ? CarriedValue::Combined : CarriedValue::Fixed,
                {result},
                {&init, &reduced},
                {&body.back()}});
    }
  }

  void finishDroppingCarriedValues(Operation *op, RewriterBase &rewriter,
                                   const BitVector &dropped) const {
    scf::ReduceOp reduce = getReduce(op);
    OperationState state(reduce.getLoc(), reduce->getName(),
                         reduce->getOperands(), {}, reduce->getAttrs());
    for (Region &region : reduce->getRegions())
      if (!dropped[region.getRegionNumber()])
        state.addRegion()->takeBody(region);
    rewriter.setInsertionPoint(reduce);
    rewriter.replaceOp(reduce, rewriter.create(state));
  }
};

struct AffineParallelOpInterfaceModel
    : CarriedValuesModel<AffineParallelOpInterfaceModel,
                         affine::AffineParallelOp> {
  void forEachCarriedValue(Operation *op, CarriedValueCallback callback) const {
    for (auto [result, yielded] : llvm::zip_equal(
             op->getResults(), op->getRegion(0).front().back().getOpOperands()))
      callback({CarriedValue::Combined, {result}, {&yielded}, {}});
  }

  void finishDroppingCarriedValues(Operation *op, RewriterBase &rewriter,
                                   const BitVector &dropped) const {
    auto loop = cast<affine::AffineParallelOp>(op);
    SmallVector<Attribute> kept;
    for (auto [index, kind] : llvm::enumerate(loop.getReductions()))
      if (!dropped[index])
        kept.push_back(kind);
    rewriter.modifyOpInPlace(
        op, [&] { loop.setReductionsAttr(rewriter.getArrayAttr(kept)); });
  }
};
} // namespace

void hone::registerCarriedValuesOpInterfaceExternalModels(
    DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, scf::SCFDialect *) {
    using namespace scf;
    ForOp::attachInterface<ForOpInterfaceModel<ForOp>>(*context);
    WhileOp::attachInterface<WhileOpInterfaceModel>(*context);
    ForallOp::attachInterface<ForallOpInterfaceModel>(*context);
    ParallelOp::attachInterface<ParallelOpInterfaceModel>(*context);
    IfOp::attachInterface<BranchOpInterfaceModel<IfOp, YieldOp>>(*context);
    IndexSwitchOp::attachInterface<
        BranchOpInterfaceModel<IndexSwitchOp, YieldOp>>(*context);
    ExecuteRegionOp::attachInterface<
        BranchOpInterfaceModel<ExecuteRegionOp, YieldOp>>(*context);
  });
  registry.addExtension(+[](MLIRContext *context, affine::AffineDialect *) {
    using namespace affine;
    AffineForOp::attachInterface<ForOpInterfaceModel<AffineForOp>>(*context);
    AffineParallelOp::attachInterface<AffineParallelOpInterfaceModel>(*context);
    AffineIfOp::attachInterface<
        BranchOpInterfaceModel<AffineIfOp, AffineYieldOp>>(*context);
  });
}
