//===- ResultSizes.cpp - Sizes of results from arguments ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/ResultSizes.h"
#include "Analysis/ControlFlow/RegionSemantics.h"

#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

#include "Analysis/ControlFlow/CallSites.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::hone;

/// Bound the values that one result's sizes depend on, and the calls between.
static constexpr size_t kMaxSizeQueries = 1 << 16, kMaxSizeCallDepth = 16;

/// Rebuilds values of a function in a block that has only its arguments.
class ResultSizes::Resolver {
public:
  /// A size of a tensor, or with `kValue` the value itself.
  using Query = std::pair<Value, int64_t>;
  static constexpr int64_t kValue = -1;

  Resolver(ResultSizes &sizes, func::FuncOp function, Block &output)
      : sizes(sizes), function(function), output(output),
        builder(function.getContext(), nullptr) {
    builder.setInsertionPointToEnd(&output);
  }

  /// Null if `query` does not follow from the arguments.
  Value resolve(Query query);

private:
  /// How an answer follows from those to `inputs`.
  struct Rule {
    enum Kind : uint8_t {
      /// It is that of each input, if they agree.
      Common,
      /// The first input chooses between the others.
      Select,
      /// It is computed as in the function, from the inputs.
      Clone,
    };
    Kind kind;
    SmallVector<Query, 3> inputs;
  };

  Value resolveLeaf(Query query);
  std::optional<Rule> findValueRule(Value value);
  std::optional<Rule> findSizeRule(Value tensor, int64_t dimension);
  std::optional<Rule> findResultSizeRule(OpResult tensor, int64_t dimension);
  Rule getSizeRule(OpFoldResult size);
  Value applyRule(Query query, const Rule &rule);

  ResultSizes &sizes;
  func::FuncOp function;
  Block &output;
  OpBuilder builder;
  /// The ops that interfaces build. They use values of the function.
  Block scratch;
  DenseMap<Query, Value> answers;
  DenseMap<Attribute, Value> constants;
  /// Each iter_arg has the size of its init, which the rule of its result
  /// checks against the yielded value.
  DenseMap<Query, Value> assumedInits;
};

Value ResultSizes::Resolver::resolveLeaf(Query query) {
  auto [value, dimension] = query;
  if (std::optional<int64_t> constant = getConstantIntValue(value);
      constant && value.getType().isIndex()) {
    Value &known = constants[builder.getIndexAttr(*constant)];
    if (!known)
      known =
          arith::ConstantIndexOp::create(builder, value.getLoc(), *constant);
    return known;
  }
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner() != &function.front() ||
      (dimension != kValue &&
       !cast<ShapedType>(value.getType()).isDynamicDim(dimension)))
    return nullptr;
  Value source = output.getArgument(argument.getArgNumber());
  if (dimension == kValue)
    return source;
  return tensor::DimOp::create(builder, value.getLoc(), source, dimension);
}

ResultSizes::Resolver::Rule
ResultSizes::Resolver::getSizeRule(OpFoldResult size) {
  OpBuilder scratchBuilder(function.getContext());
  scratchBuilder.setInsertionPointToEnd(&scratch);
  return {Rule::Common,
          {{getValueOrCreateConstantIndexOp(scratchBuilder, function.getLoc(),
                                            size),
            kValue}}};
}

std::optional<ResultSizes::Resolver::Rule>
ResultSizes::Resolver::findValueRule(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumRegions() || isa<ShapedType>(value.getType()))
    return std::nullopt;
  if (auto dim = dyn_cast<tensor::DimOp>(op)) {
    std::optional<int64_t> index = dim.getConstantIndex();
    auto type = dyn_cast<RankedTensorType>(dim.getSource().getType());
    if (!index || !type || *index < 0 || *index >= type.getRank())
      return std::nullopt;
    return Rule{Rule::Common, {{dim.getSource(), *index}}};
  }
  // An op that may trap must be one that each call executes.
  if (!isMemoryEffectFree(op) || isConvergent(op) ||
      (!isSafeToSpeculate(op) && op->getBlock() != &scratch &&
       (op->getBlock() != &function.front() ||
        sizes.effects.mayNotReturn(function))))
    return std::nullopt;
  Rule rule{Rule::Clone, {}};
  for (Value operand : op->getOperands())
    rule.inputs.push_back({operand, kValue});
  return rule;
}

std::optional<ResultSizes::Resolver::Rule>
ResultSizes::Resolver::findSizeRule(Value tensor, int64_t dimension) {
  if (!isa<RankedTensorType>(tensor.getType()))
    return std::nullopt;
  if (Value init = assumedInits.lookup({tensor, dimension}))
    return Rule{Rule::Common, {{init, dimension}}};
  Value source = tensor;
  if (OpFoldResult size = findDimensionSize(source, dimension))
    return getSizeRule(size);
  if (!isa<RankedTensorType>(source.getType()))
    return std::nullopt;
  if (source != tensor)
    return Rule{Rule::Common, {{source, dimension}}};
  auto result = dyn_cast<OpResult>(tensor);
  return result ? findResultSizeRule(result, dimension) : std::nullopt;
}

std::optional<ResultSizes::Resolver::Rule>
ResultSizes::Resolver::findResultSizeRule(OpResult tensor, int64_t dimension) {
  Operation *op = tensor.getOwner();
  unsigned index = tensor.getResultNumber();
  if (BlockArgument iterArg = getTiedIterArg(tensor)) {
    auto loop = cast<LoopLikeOpInterface>(op);
    Value init = loop.getTiedLoopInit(iterArg)->get();
    Rule rule{Rule::Common, {{init, dimension}}};
    assumedInits[{iterArg, dimension}] = init;
    if (!hasSharedOutputs(op))
      rule.inputs.push_back(
          {loop.getTiedLoopYieldedValue(iterArg)->get(), dimension});
    return rule;
  }
  if (auto select = dyn_cast<arith::SelectOp>(op);
      select && !isTensor(select.getCondition()))
    return Rule{Rule::Select,
                {{select.getCondition(), kValue},
                 {select.getTrueValue(), dimension},
                 {select.getFalseValue(), dimension}}};
  if (isMultiwayConditional(op)) {
    Rule rule{Rule::Common, {}};
    if (auto ifOp = dyn_cast<scf::IfOp>(op))
      rule = {Rule::Select, {{ifOp.getCondition(), kValue}}};
    for (Region &region : op->getRegions())
      rule.inputs.push_back(
          {region.front().getTerminator()->getOperand(index), dimension});
    return rule;
  }
  if (op->hasTrait<OpTrait::Elementwise>())
    for (Value operand : op->getOperands())
      if (isa<RankedTensorType>(operand.getType()))
        return Rule{Rule::Common, {{operand, dimension}}};

  OpBuilder scratchBuilder(function.getContext());
  scratchBuilder.setInsertionPointToEnd(&scratch);
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = dyn_cast_or_null<func::FuncOp>(
        sizes.effects.resolveCallee(call).getOperation());
    // The callee's sizes may need ops that only its call may execute.
    if (!callee || !sizes.areKnown(callee, index) ||
        (!llvm::all_of(
             sizes.getComputation(callee, index)->without_terminator(),
             [](Operation &each) { return isSafeToSpeculate(&each); }) &&
         (op->getBlock() != &function.front() ||
          sizes.effects.mayNotReturn(function))))
      return std::nullopt;
    return getSizeRule(
        sizes.build(scratchBuilder, callee, index,
                    call.getOperands())[cast<ShapedType>(tensor.getType())
                                            .getDynamicDimIndex(dimension)]);
  }
  ReifiedRankedShapedTypeDims shapes;
  if (!isa<ReifyRankedShapedTypeOpInterface>(op) || op->getNumResults() != 1 ||
      failed(reifyResultShapes(scratchBuilder, op, shapes)))
    return std::nullopt;
  return getSizeRule(shapes.front()[dimension]);
}

Value ResultSizes::Resolver::applyRule(Query query, const Rule &rule) {
  auto inputs = llvm::map_to_vector(
      rule.inputs, [&](Query input) { return answers.lookup(input); });
  ArrayRef<Value> choices =
      ArrayRef(inputs).drop_front(rule.kind == Rule::Select);
  if (rule.kind != Rule::Clone && llvm::all_equal(choices))
    return choices.front();
  if (rule.kind == Rule::Common || llvm::is_contained(inputs, Value()))
    return nullptr;
  Value value = query.first;
  if (rule.kind == Rule::Select)
    return arith::SelectOp::create(builder, value.getLoc(), inputs[0],
                                   inputs[1], inputs[2]);
  Operation *clone = builder.clone(*value.getDefiningOp());
  clone->setOperands(inputs);
  return clone->getResult(cast<OpResult>(value).getResultNumber());
}

Value ResultSizes::Resolver::resolve(Query root) {
  struct Frame {
    Query query;
    std::optional<Rule> rule;
  };
  SmallVector<Frame> stack = {{root, std::nullopt}};
  while (!stack.empty()) {
    Frame frame = stack.pop_back_val();
    auto [value, dimension] = frame.query;
    if (frame.rule) {
      Value answer = applyRule(frame.query, *frame.rule);
      answers[frame.query] = answer;
      // Other answers may rest on an assumption about this loop.
      if (!answer && dimension != kValue)
        return nullptr;
      continue;
    }
    // Until its rule applies, a query has no answer, which ends any cycle.
    if (!answers.try_emplace(frame.query).second)
      continue;
    if (answers.size() > kMaxSizeQueries)
      return nullptr;
    if (Value answer = resolveLeaf(frame.query)) {
      answers[frame.query] = answer;
      continue;
    }
    frame.rule = dimension == kValue ? findValueRule(value)
                                     : findSizeRule(value, dimension);
    if (!frame.rule)
      continue;
    stack.push_back(frame);
    for (Query input : llvm::reverse(frame.rule->inputs))
      stack.push_back({input, std::nullopt});
  }
  return answers.lookup(root);
}

Block *ResultSizes::getComputation(func::FuncOp function, unsigned index) {
  // A recursive query finds the entry empty.
  auto [entry, isNew] = computations.try_emplace({function, index});
  auto type = dyn_cast<RankedTensorType>(function.getResultTypes()[index]);
  if (!isNew || !type || function.isExternal() || callDepth > kMaxSizeCallDepth)
    return entry->second.get();
  llvm::SaveAndRestore depth(callDepth, callDepth + 1);

  auto block = std::make_unique<Block>();
  for (BlockArgument argument : function.getArguments())
    block->addArgument(argument.getType(), argument.getLoc());
  SmallVector<Value> dynamicSizes;
  Resolver resolver(*this, function, *block);
  for (int64_t dimension : llvm::seq(type.getRank())) {
    if (!type.isDynamicDim(dimension))
      continue;
    auto found =
        llvm::map_to_vector(getReturns(function), [&](func::ReturnOp op) {
          return resolver.resolve({op.getOperand(index), dimension});
        });
    if (found.empty() || !found.front() || !llvm::all_equal(found))
      return nullptr;
    dynamicSizes.push_back(found.front());
  }
  OpBuilder builder(function.getContext());
  builder.setInsertionPointToEnd(block.get());
  func::ReturnOp::create(builder, function.getLoc(), dynamicSizes);
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
    if (op.getNumResults() && op.use_empty())
      op.erase();
  return (computations[{function, index}] = std::move(block)).get();
}

bool ResultSizes::areEqual(func::FuncOp function, unsigned index,
                           BlockArgument argument) {
  auto type = cast<RankedTensorType>(argument.getType());
  if (type.hasStaticShape())
    return true;
  Block *block = getComputation(function, index);
  return block &&
         llvm::all_of(block->back().getOpOperands(), [&](OpOperand &size) {
           auto dim = size.get().getDefiningOp<tensor::DimOp>();
           return dim &&
                  dim.getSource() ==
                      block->getArgument(argument.getArgNumber()) &&
                  type.getDynamicDimIndex(*dim.getConstantIndex()) ==
                      size.getOperandNumber();
         });
}

SmallVector<Value> ResultSizes::build(OpBuilder &builder, func::FuncOp function,
                                      unsigned index, ValueRange operands) {
  auto found = computations.find({function, index});
  // A static shape has no entry.
  if (found == computations.end())
    return {};
  Block *block = found->second.get();
  assert(block && "expected a result whose sizes are known");
  IRMapping mapping;
  for (Operation &op : block->getOperations())
    for (Value operand : op.getOperands())
      if (auto argument = dyn_cast<BlockArgument>(operand))
        mapping.map(operand, operands[argument.getArgNumber()]);
  for (Operation &op : block->without_terminator())
    builder.clone(op, mapping);
  return llvm::map_to_vector(block->back().getOperands(),
                             [&](Value size) { return mapping.lookup(size); });
}
