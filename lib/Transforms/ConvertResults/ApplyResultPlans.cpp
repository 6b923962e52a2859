//===- ApplyResultPlans.cpp - Edits functions and their calls -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/MemRefAccesses.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Transforms/ConvertResults/ResultPlan.h"
#include "Transforms/PrepareTensors/RepeatedResults.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "Transforms/Utils/SignatureEdits.h"
#include "hone/Analysis/Signatures.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

using bufferization::BufferizationDialect;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

/// The buffer type that the new signature has for a tensor or buffer of `type`.
static MemRefType getBufferType(Type type) {
  return cast<MemRefType>(isa<TensorType>(type) ? getIdentityType(type) : type);
}

/// The buffer type of the tensor argument at `index`.
static MemRefType getArgumentBufferType(func::FuncOp function, unsigned index) {
  MemRefType::Builder type(getBufferType(function.getArgumentTypes()[index]));
  if (auto layout = function.getArgAttrOfType<MemRefLayoutAttrInterface>(
          index, BufferizationDialect::kBufferLayoutAttrName))
    type.setLayout(layout);
  return type;
}

static BitVector getConvertedResults(const FunctionPlan &plan) {
  BitVector converted;
  for (ResultPlan result : plan.results)
    converted.push_back(result.kind != ResultPlan::Kept);
  return converted;
}

static Value createView(OpBuilder &builder, Location loc, Type tensorType,
                        Value buffer) {
  return ToTensorOp::create(builder, loc, tensorType, buffer, /*restrict=*/true,
                            /*writable=*/true);
}

/// Passes buffers to `call`, and lets the users of its results read those. Adds
/// the new buffers to `destinations`.
static void updateCall(Rewriter &rewriter, const FunctionPlan &plan,
                       Operation *call, ResultSizes &sizes,
                       DenseSet<Value> &destinations) {
  Location loc = call->getLoc();
  SmallVector<Value> operands(call->getOperands());
  rewriter.setInsertionPoint(call);
  for (auto [index, result] : llvm::enumerate(plan.results)) {
    if (result.kind != ResultPlan::Destination)
      continue;
    Type type = call->getResult(index).getType();
    operands.push_back(
        BufferBuilder(rewriter, loc)
            .allocate(getBufferType(type),
                      isa<TensorType>(type)
                          ? sizes.build(rewriter, plan.function, index,
                                        call->getOperands())
                          : SmallVector<Value>()));
    destinations.insert(operands.back());
  }
  for (ResultPlan result : plan.results)
    if (result.overwritesArgument() && isTensor(operands[result.argument]))
      operands[result.argument] = ToBufferOp::create(
          rewriter, loc, getArgumentBufferType(plan.function, result.argument),
          operands[result.argument]);
  rewriter.modifyOpInPlace(call, [&] {
    call->setOperands(operands);
    if (ArrayAttr attributes = cast<func::CallOp>(call).getArgAttrsAttr()) {
      SmallVector<Attribute> extended(attributes.getValue());
      extended.resize(operands.size(), rewriter.getDictionaryAttr({}));
      cast<func::CallOp>(call).setArgAttrsAttr(rewriter.getArrayAttr(extended));
    }
  });

  rewriter.setInsertionPointAfter(call);
  for (auto [value, result] :
       llvm::zip_equal(call->getResults(), plan.results)) {
    if (result.kind == ResultPlan::Kept)
      continue;
    Value &operand = operands[result.argument];
    if (operand.getType() != value.getType())
      operand = createView(rewriter, loc, value.getType(), operand);
    rewriter.replaceValue(value, operand);
  }
}

/// Adds the function that gives outside callers the sizes of the destinations.
static void createSizeFunction(Rewriter &rewriter, const FunctionPlan &plan,
                               ResultSizes &sizes,
                               SymbolTableCollection &symbolTables) {
  func::FuncOp function = plan.function;
  auto indices = llvm::filter_to_vector(
      llvm::seq(function.getNumResults()), [&](unsigned index) {
        return plan.results[index].kind == ResultPlan::Destination &&
               !cast<ShapedType>(function.getResultTypes()[index])
                    .hasStaticShape();
      });
  if (indices.empty() || !isExternallyCallable(function) ||
      !function->getParentOp())
    return;
  OpBuilder builder(function.getContext());
  auto sizeFunction = func::FuncOp::create(
      builder, function.getLoc(), (function.getName() + "_result_sizes").str(),
      builder.getFunctionType(function.getArgumentTypes(), {}));
  builder.setInsertionPointToEnd(sizeFunction.addEntryBlock());
  SmallVector<Value> values;
  for (unsigned index : indices)
    llvm::append_range(values, sizes.build(builder, function, index,
                                           sizeFunction.getArguments()));
  func::ReturnOp::create(builder, function.getLoc(), values);
  sizeFunction.setType(builder.getFunctionType(function.getArgumentTypes(),
                                               ValueRange(values).getTypes()));
  sizeFunction.setArgAttrsAttr(function.getArgAttrsAttr());
  if (Attribute attribute = function->getAttr("llvm.emit_c_interface"))
    sizeFunction->setAttr("llvm.emit_c_interface", attribute);
  StringAttr name =
      symbolTables.getSymbolTable(function->getParentOp())
          .insert(sizeFunction, std::next(function->getIterator()));
  if (OpBuilder::Listener *listener = rewriter.getListener())
    listener->notifyOperationInserted(sizeFunction, {});
  rewriter.modifyOpInPlace(
      function, [&] { function->setAttr(kResultSizesAttrName, name); });
}

/// Makes the tensor `argument` a buffer of `type`, and returns a tensor that
/// views it.
static Value convertArgument(Rewriter &rewriter, BlockArgument argument,
                             MemRefType type) {
  Type tensorType = argument.getType();
  rewriter.setInsertionPointToStart(argument.getOwner());
  Value view = createView(rewriter, argument.getLoc(), tensorType, argument);
  rewriter.replaceAllUsesExcept(argument, view, view.getDefiningOp());
  argument.setType(type);
  return view;
}

/// Copies `tensor` to `buffer`, unless bufferization finds it there.
static void materialize(Rewriter &rewriter, Location loc, Value tensor,
                        Value buffer) {
  // Only one op may promise that no other tensor views the buffer.
  bool isRestrict =
      llvm::all_of(buffer.getUsers(),
                   llvm::IsaPred<bufferization::MaterializeInDestinationOp>);
  bufferization::MaterializeInDestinationOp::create(
      rewriter, loc, Type(), tensor, buffer, isRestrict, /*writable=*/true);
}

/// If the result that goes to `argument` is made by writes to the buffer of its
/// `view`, lets those write `argument` itself.
static void foldToBuffer(Rewriter &rewriter, Value view,
                         BlockArgument argument) {
  ToBufferOp toBuffer;
  for (Operation *user : argument.getUsers())
    if (auto materialize =
            dyn_cast<bufferization::MaterializeInDestinationOp>(user))
      if (auto result = materialize.getSource().getDefiningOp<ToTensorOp>())
        toBuffer = result.getBuffer().getDefiningOp<ToBufferOp>();
  if (!toBuffer || toBuffer.getTensor() != view ||
      toBuffer.getType() != argument.getType() ||
      toBuffer->getBlock() != argument.getOwner())
    return;
  rewriter.replaceOp(toBuffer, argument);
  auto toTensor = view.getDefiningOp<ToTensorOp>();
  if (view.use_empty())
    return rewriter.eraseOp(toTensor);
  // The writes must start from the old contents.
  rewriter.modifyOpInPlace(toTensor, [&] { toTensor.setWritable(false); });
}

/// Adds the destination arguments, and the attributes that describe them.
static void updateSignature(Rewriter &rewriter, const FunctionPlan &plan) {
  func::FuncOp function = plan.function;
  auto earlier =
      function->getAttrOfType<DenseI64ArrayAttr>(kResultArgumentsAttrName);
  SmallVector<int64_t> arguments(plan.results.size(), kStillAResult);
  if (earlier && size_t(llvm::count(earlier.asArrayRef(), kStillAResult)) ==
                     plan.results.size())
    arguments.assign(earlier.asArrayRef().begin(), earlier.asArrayRef().end());
  SmallVector<DictionaryAttr> attributes;
  function.getAllArgAttrs(attributes);
  auto setAttribute = [&](unsigned index, StringRef name, Attribute value) {
    NamedAttrList list(attributes[index]);
    list.set(name, value);
    attributes[index] = list.getDictionary(rewriter.getContext());
  };
  unsigned index = 0;
  for (auto [formerIndex, argument] : llvm::enumerate(arguments)) {
    if (argument != kStillAResult)
      continue;
    ResultPlan result = plan.results[index];
    Type type = function.getResultTypes()[index];
    if (result.kind == ResultPlan::Destination) {
      function.front().addArgument(getBufferType(type), function.getLoc());
      attributes.push_back(function.getResultAttrDict(index));
      setAttribute(result.argument, kResultAttrName,
                   rewriter.getI64IntegerAttr(formerIndex));
    }
    // With the result gone, nothing else would keep the argument as it is.
    if (result.kind == ResultPlan::Unchanged && isa<TensorType>(type))
      setAttribute(result.argument, BufferizationDialect::kWritableAttrName,
                   rewriter.getBoolAttr(false));
    if (result.kind == ResultPlan::Destination || result.overwritesArgument())
      setAttribute(result.argument, kDistinctAttrName, rewriter.getUnitAttr());
    if (result.kind != ResultPlan::Kept)
      argument = result.argument;
    ++index;
  }
  rewriter.modifyOpInPlace(function, [&] {
    function.setType(rewriter.getFunctionType(
        function.front().getArgumentTypes(), function.getResultTypes()));
    function.setAllArgAttrs(attributes);
    function->setAttr(kResultArgumentsAttrName,
                      rewriter.getDenseI64ArrayAttr(arguments));
  });
}

/// Writes the results of `op` to their arguments. `views` has the tensors of
/// the overwritten arguments.
static void updateReturn(Rewriter &rewriter, const FunctionPlan &plan,
                         func::ReturnOp op,
                         const llvm::MapVector<unsigned, Value> &views,
                         DenseSet<Value> &destinations) {
  func::FuncOp function = plan.function;
  Location loc = op.getLoc();
  rewriter.setInsertionPoint(op);
  llvm::MapVector<unsigned, Value> overwritten;
  for (auto [operand, result] :
       llvm::zip_equal(op->getOpOperands(), plan.results)) {
    Value value = operand.get();
    if (result.overwritesArgument())
      overwritten.insert({result.argument, value});
    if (result.kind != ResultPlan::Destination)
      continue;
    // An allocation that only this result leaves can be the destination.
    Value argument = function.getArgument(result.argument);
    auto view = value.getDefiningOp<ToTensorOp>();
    Value buffer = view ? view.getBuffer() : value;
    if (!isTensor(value) ||
        (buffer.getParentBlock() == op->getBlock() && argument.use_empty() &&
         destinations.erase(buffer)))
      rewriter.replaceOp(buffer.getDefiningOp(), argument);
    if (isTensor(operand.get()))
      materialize(rewriter, loc, operand.get(), argument);
  }
  // These come last, since other results may read the old contents.
  for (ResultPlan result : plan.results)
    if (result.kind == ResultPlan::Donated)
      overwritten[result.argument] =
          linalg::CopyOp::create(rewriter, loc, overwritten[result.argument],
                                 views.lookup(result.argument))
              .getResult(0);
  for (auto [index, tensor] : overwritten)
    materialize(rewriter, loc, tensor, function.getArgument(index));
}

void hone::applyResultPlans(Rewriter &rewriter,
                            MutableArrayRef<FunctionPlan> plans,
                            ResultSizes &sizes, Report &report) {
  ModuleCacheRef moduleCache;
  DenseSet<Value> destinations;
  for (FunctionPlan &plan : plans) {
    createSizeFunction(rewriter, plan, sizes, moduleCache->symbolTables);
    for (Operation *call : plan.calls)
      updateCall(rewriter, plan, call, sizes, destinations);
  }
  for (FunctionPlan &plan : plans) {
    func::FuncOp function = plan.function;
    llvm::MapVector<unsigned, Value> views;
    for (ResultPlan result : plan.results)
      if (result.overwritesArgument() && !views.contains(result.argument))
        views[result.argument] =
            convertArgument(rewriter, function.getArgument(result.argument),
                            getArgumentBufferType(function, result.argument));
    updateSignature(rewriter, plan);
    for (func::ReturnOp op : getReturns(function)) {

      duplicateRepeatedResults(rewriter, op, report);
      updateReturn(rewriter, plan, op, views, destinations);
    }
    eraseFunctionResults(rewriter, function, plan.calls,
                         getConvertedResults(plan));
    for (auto [index, view] : views)
      foldToBuffer(rewriter, view, function.getArgument(index));
    report.addPassedRemark(function, "writes its results to arguments");
  }
}
