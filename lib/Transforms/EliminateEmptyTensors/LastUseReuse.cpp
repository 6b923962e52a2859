//===- LastUseReuse.cpp - Reuses operands at their last use ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Tensor/MemorySpaces.h"
#include "Analysis/Tensor/ModuleInPlaceAnalysis.h"
#include "Transforms/EliminateEmptyTensors/EliminationState.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

static bool createsBuffer(Operation *op) {
  return isa_and_present<tensor::EmptyOp, tensor::PadOp, tensor::ConcatOp,
                         tensor::SplatOp, tensor::GenerateOp,
                         tensor::FromElementsOp, bufferization::AllocTensorOp>(
      op);
}

namespace {
class LastUseReuse {
public:
  explicit LastUseReuse(EliminationState &state)
      : state(state), ownedBuffers(state.ownedBuffers) {}

  void visitScope(Operation *scope);

private:
  /// A value on its way to the yield of the carried tensor `carried`.
  struct Path {
    Value carried;
    /// The yield gets this very buffer, even if no op reuses an input.
    bool isDirect = false;
  };

  void visitRegions(Operation *op);
  void visit(Operation *op);
  bool keepsShape(Value yielded, Value carried);
  void visitLoop(LoopLikeOpInterface loop);
  void visitBranches(Operation *op);
  void visitDestination(OpOperand &init, Value result);
  Value findLastUseOperand(OpOperand &init, Value result);
  bool isDeadAt(Value tensor, OpOperand &init);
  void markPath(Value yielded, Value carried, Operation *loop);
  void ensureWritableInit(OpOperand &init, Value result);
  void propagateOwnership(Value to, Value from) {
    if (auto found = ownedBuffers.find(from); found != ownedBuffers.end())
      ownedBuffers.try_emplace(to, Value(found->second));
  }

  EliminationState &state;
  DenseMap<Value, Value> &ownedBuffers;
  DenseMap<Value, Path> paths;
  /// The name of an iter_arg in the second region of a while loop.
  DenseMap<Value, Value> afterRegionArgs;
  /// The iter_args that Hone has chosen to write to.
  DenseSet<Value> writtenIterArgs;
};
} // namespace

void LastUseReuse::visitScope(Operation *scope) {
  if (scope == getScope(scope))
    return visitRegions(scope);
  for (Value init : llvm::make_filter_range(scope->getOperands(), isTensor))
    if (createsBuffer(getUpdateChain(init).back().getDefiningOp()) &&
        !state.inMemorySpace.contains(init))
      ownedBuffers.try_emplace(init);
  visit(scope);
}

void LastUseReuse::visitRegions(Operation *op) {
  for (Region &region : op->getRegions())
    for (Operation &child : region.getOps())
      if (!child.getNumRegions() ||
          (!child.hasTrait<OpTrait::IsIsolatedFromAbove>() &&
           !isTransformOp(&child)))
        visit(&child);
}

void LastUseReuse::visit(Operation *op) {
  if (!llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) &&
      !(isa<scf::WhileOp>(op) && hasTensors(op)))
    return visitRegions(op);
  if (isa<LoopLikeOpInterface>(op) && isSequential(op))
    return visitLoop(cast<LoopLikeOpInterface>(op));
  if (!isa<linalg::LinalgOp>(op))
    visitRegions(op);

  if (auto dps = dyn_cast<DestinationStyleOpInterface>(op)) {
    for (auto [init, result] :
         llvm::zip(dps.getDpsInitsMutable(), op->getResults()))
      visitDestination(init, result);
  } else if (isMultiwayConditional(op)) {
    visitBranches(op);
  } else if (isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp,
                 tensor::CastOp>(op)) {
    propagateOwnership(op->getResult(0), op->getOperand(0));
  } else if (createsBuffer(op)) {
    if (!state.inMemorySpace.contains(op->getResult(0)))
      ownedBuffers.try_emplace(op->getResult(0));
  }
}

void LastUseReuse::visitBranches(Operation *op) {
  for (OpResult result : op->getResults()) {
    Value common;
    if (llvm::all_of(op->getRegions(), [&](Region &region) {
          auto found =
              ownedBuffers.find(region.front().getTerminator()->getOperand(
                  result.getResultNumber()));
          if (found == ownedBuffers.end() ||
              (common && found->second && common != found->second))
            return false;
          common = common ? common : found->second;
          return true;
        }))
      ownedBuffers[result] = common;
  }
}

void LastUseReuse::visitDestination(OpOperand &init, Value result) {
  Operation *op = init.getOwner();
  Operation *source = init.get().getDefiningOp();
  if (isa_and_nonnull<tensor::EmptyOp>(source) &&
      (state.mayEdit(op) || state.mayEdit(source)))
    if (Value lastUseOperand = findLastUseOperand(init, result)) {
      if (Value carried = ownedBuffers.lookup(lastUseOperand))
        writtenIterArgs.insert(carried);
      state.report.addPassedRemark(
          op, "reuses the buffer of an operand at its last use");
      state.replaceUse(init, lastUseOperand);
    }
  if (isa<linalg::LinalgOp>(op) && !state.inMemorySpace.empty() &&
      state.mayEdit(op) && isOverwritten(init))
    for (OpOperand *input : cast<linalg::LinalgOp>(op).getDpsInputOperands())
      if (isReusableInput(*input, init) &&
          canReplaceInMemorySpace(input->get(), init) &&
          isDeadAt(input->get(), init)) {
        state.report.addPassedRemark(
            op, "reuses the buffer of an operand at its last use");
        state.replaceUse(init, input->get());
        break;
      }
  if (source && source->hasTrait<OpTrait::ConstantLike>())
    ownedBuffers.try_emplace(result);
  else
    propagateOwnership(result, init.get());
}

/// Whether `carried` has the shape of the empty `init`, by how that was made.
static bool hasShapeOf(Value carried, OpOperand &init) {
  auto empty = init.get().getDefiningOp<tensor::EmptyOp>();
  if (carried.getType() != empty.getType())
    return false;
  return llvm::all_of(
      llvm::seq(empty.getType().getRank()), [&](int64_t dimension) {
        if (!empty.getType().isDynamicDim(dimension))
          return true;
        auto dim =
            empty.getDynamicSize(dimension).getDefiningOp<tensor::DimOp>();
        return dim && dim.getSource() == carried &&
               dim.getConstantIndex() == dimension;
      });
}

Value LastUseReuse::findLastUseOperand(OpOperand &init, Value result) {
  Operation *op = init.getOwner();
  Path path = paths.lookup(result);
  Value fresh;
  // An op that reads its empty destination would read its input instead.
  if (isa<linalg::LinalgOp>(op) && isOverwritten(init))
    for (OpOperand &input : op->getOpOperands()) {
      auto found = ownedBuffers.find(input.get());
      if (found == ownedBuffers.end() ||
          (found->second ? found->second != path.carried : bool(fresh)) ||
          cast<linalg::LinalgOp>(op).isDpsInit(&input) ||
          !isReusableInput(input, init) || !isDeadAt(input.get(), init))
        continue;
      if (found->second)
        return input.get();
      fresh = input.get();
    }
  if (path.isDirect) {
    Value carried = path.carried;
    if (!carried.getParentRegion()->isAncestor(op->getParentRegion()))
      carried = afterRegionArgs.lookup(carried);
    if (carried && hasShapeOf(carried, init) && isDeadAt(carried, init))
      return carried;
  }
  return fresh;
}

/// Whether nothing needs `tensor`, or a view of its buffer, once `init` is
/// written.
bool LastUseReuse::isDeadAt(Value tensor, OpOperand &init) {
  Operation *op = init.getOwner();
  int remainingSteps = 64;
  Value base = tensor;
  while (base.getDefiningOp() && isReshape(base.getDefiningOp()) &&
         --remainingSteps)
    base = base.getDefiningOp()->getOperand(0);
  if (base.getDefiningOp<tensor::EmptyOp>() ||
      base.hasNUsesOrMore(remainingSteps + 1) || !executesAtMostOnce(op, base))
    return false;

  SmallVector<Value> worklist{base};
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      if (--remainingSteps < 0)
        return false;
      if (isa<tensor::DimOp>(user))
        continue;
      if (user == op) {
        auto dps = cast<DestinationStyleOpInterface>(op);
        if (value != tensor || dps.isDpsInit(&use) ||
            !isReusableInput(use, init))
          return false;
        continue;
      }
      if (state.mayExecuteAfter(user, op))
        return false;
      // Such a tensor is better off in the destination that it is copied to.
      if (isa<tensor::ConcatOp, tensor::PadOp>(user) ||
          getInsertion(user).source == &use)
        return false;
      auto dps = dyn_cast<DestinationStyleOpInterface>(user);
      if (isa<tensor::ExtractSliceOp, arith::SelectOp>(user) || isReshape(user))
        worklist.push_back(user->getResult(0));
      else if (dps && dps.isDpsInit(&use) && user->getNumResults() &&
               !llvm::is_contained(op->getOperands(), tensor))
        // The buffer lives on in the result, since `op` does not need it back.
        worklist.push_back(dps.getTiedOpResult(&use));
    }
  }
  return true;
}

/// Marks the values in `loop` that could share a buffer with `yielded`.
void LastUseReuse::markPath(Value yielded, Value carried, Operation *loop) {
  SmallVector<std::pair<Value, bool>> worklist{{yielded, true}};
  while (!worklist.empty()) {
    auto [value, isDirect] = worklist.pop_back_val();
    auto argument = dyn_cast<BlockArgument>(value);
    Operation *op = bufferization::getOwnerOfValue(value);
    if (!loop->isAncestor(op) ||
        !paths.try_emplace(value, Path{carried, isDirect}).second)
      continue;
    if (argument) {
      auto whileOp = dyn_cast<scf::WhileOp>(op);
      if (whileOp == loop && argument.getOwner() == whileOp.getAfterBody())
        worklist.emplace_back(
            whileOp.getConditionOp().getArgs()[argument.getArgNumber()],
            isDirect);
      continue;
    }
    auto result = cast<OpResult>(value);
    if (auto dps = dyn_cast<DestinationStyleOpInterface>(op)) {
      OpOperand &init = *dps.getTiedOpOperand(result);
      if (isa<linalg::LinalgOp>(op) &&
          init.get().getDefiningOp<tensor::EmptyOp>()) {
        for (OpOperand &input : op->getOpOperands())
          if (isReusableInput(input, init))
            worklist.emplace_back(input.get(), false);
      } else if (!init.get().getDefiningOp<tensor::EmptyOp>()) {
        worklist.emplace_back(init.get(), isDirect);
      }
    } else if (isMultiwayConditional(op)) {
      for (Region &region : op->getRegions())
        worklist.emplace_back(region.front().getTerminator()->getOperand(
                                  result.getResultNumber()),
                              isDirect);
    } else if (BlockArgument iterArg = getTiedIterArg(result)) {
      worklist.emplace_back(
          cast<LoopLikeOpInterface>(op).getTiedLoopInit(iterArg)->get(),
          isDirect);
    } else if (isReshape(op)) {
      worklist.emplace_back(op->getOperand(0), isDirect);
    }
  }
}

/// Whether a tensor in the buffer of `carried` has its shape too.
bool LastUseReuse::keepsShape(Value yielded, Value carried) {
  if (cast<ShapedType>(carried.getType()).hasStaticShape())
    return true;
  while (OpOperand *destination = state.getDestination(yielded))
    yielded = destination->get();
  return yielded == carried || yielded == afterRegionArgs.lookup(carried);
}

void LastUseReuse::visitLoop(LoopLikeOpInterface loop) {
  SmallVector<BlockArgument> iterArgs =
      llvm::to_vector(loop.getRegionIterArgs());
  ValueRange yielded = loop.getYieldedValues();
  MutableArrayRef<OpOperand> inits = loop.getInitsMutable();
  // Any iter_arg may get the buffer of an unranked init, which cannot be
  // copied.
  bool areAllRanked = llvm::none_of(ValueRange(iterArgs).getTypes(),
                                    llvm::IsaPred<UnrankedTensorType>);
  // Outer loops have marked only values outside this one.
  for (auto [carried, value] : llvm::zip(iterArgs, yielded))
    if (isTensor(carried) && areAllRanked &&
        !state.inMemorySpace.contains(carried)) {
      ownedBuffers[carried] = carried;
      markPath(value, carried, loop);
    }

  auto whileOp = dyn_cast<scf::WhileOp>(*loop);
  for (Region &region : loop->getRegions()) {
    for (Operation &child : region.getOps())
      if (!child.hasTrait<OpTrait::IsIsolatedFromAbove>())
        visit(&child);
    if (whileOp && &region == &whileOp.getBefore())
      for (auto [passed, later] : llvm::zip(whileOp.getConditionOp().getArgs(),
                                            whileOp.getAfterArguments())) {
        propagateOwnership(later, passed);
        if (Value carried = ownedBuffers.lookup(passed);
            carried && carried.getType() == later.getType())
          afterRegionArgs.try_emplace(carried, later);
      }
  }

  SmallVector<Value> results(iterArgs.size());
  for (OpResult result : loop->getResults()) {
    Value carried =
        whileOp
            ? ownedBuffers.lookup(
                  whileOp.getConditionOp().getArgs()[result.getResultNumber()])
            : Value(iterArgs[result.getResultNumber()]);
    if (carried && !iterArgs.empty() && carried.getType() == result.getType() &&
        carried.getParentBlock() == iterArgs.front().getOwner())
      results[cast<BlockArgument>(carried).getArgNumber() -
              iterArgs.front().getArgNumber()] = result;
  }
  // An iter_arg that is written may get its buffer from any other, unless it is
  // known where its yield comes from.
  bool mayWriteAll =
      llvm::any_of(llvm::zip(iterArgs, yielded), [&](auto entry) {
        auto [carried, value] = entry;
        auto found = ownedBuffers.find(value);
        return writtenIterArgs.contains(carried) &&
               (found == ownedBuffers.end() ||
                (found->second && found->second != carried));
      });
  for (auto [carried, value, init, result] :
       llvm::zip(iterArgs, yielded, inits, results)) {
    if (writtenIterArgs.contains(carried) ||
        (mayWriteAll && value != carried &&
         isa<RankedTensorType>(carried.getType())))
      ensureWritableInit(init, result);
    auto found = ownedBuffers.find(value);
    if (!result || found == ownedBuffers.end() ||
        (found->second && found->second != carried))
      continue;
    if (found->second && keepsShape(value, carried))
      state.loopInits[result] = &init;
    propagateOwnership(result, init.get());
  }
}

/// Makes sure that a loop may write to the buffer of `init`, although the
/// program never named it as a destination. It may be a caller's weights.
void LastUseReuse::ensureWritableInit(OpOperand &init, Value result) {
  Value value = init.get();
  Operation *source = value.getDefiningOp();
  if (auto found = ownedBuffers.find(value); found != ownedBuffers.end()) {
    Value carried = found->second;
    if (!carried)
      return;
    if (result && paths.lookup(result).carried == carried)
      return (void)writtenIterArgs.insert(carried);
  }
  if ((source && source->hasTrait<OpTrait::ConstantLike>()) ||
      getWritableAttr(value))
    return;
  // A tile that goes back where it came from is a destination already.
  auto slice = dyn_cast_or_null<tensor::ExtractSliceOp>(source);
  Insertion insertion = result && result.hasOneUse()
                            ? getInsertion(*result.user_begin())
                            : Insertion();
  if (slice && insertion && insertion.destination->get() == slice.getSource() &&
      isa<OffsetSizeAndStrideOpInterface>(*result.user_begin()) &&
      slice.isSameAs(cast<OffsetSizeAndStrideOpInterface>(*result.user_begin()),
                     isEqualConstantIntOrValue))
    return;

  Rewriter &rewriter = state.rewriter;
  rewriter.setInsertionPoint(init.getOwner());
  Value copy = bufferization::AllocTensorOp::create(
      rewriter, init.getOwner()->getLoc(),
      cast<RankedTensorType>(value.getType()), ValueRange(), value);
  ownedBuffers.try_emplace(copy);
  state.replaceUse(init, copy);
}

void empty_elimination::reuseLastUseOperands(EliminationState &state,
                                             Operation *scope) {
  LastUseReuse(state).visitScope(scope);
}
