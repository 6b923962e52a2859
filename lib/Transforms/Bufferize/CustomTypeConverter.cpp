//===- CustomTypeConverter.cpp - Tensors of other dialects ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Bufferize/CustomTypeConverter.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "hone/Interfaces/BufferCallbacks.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/IR/BufferizationTypeInterfaces.h"

using namespace mlir;
using namespace mlir::hone;
using bufferization::BufferizableOpInterface;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

static bool isCustomTensorType(Type type) {
  return !isa<TensorType>(type) && isa<bufferization::TensorLikeType>(type);
}

static bool isCustomTensor(Value value) {
  return isCustomTensorType(value.getType());
}

static bool hasCustomTensors(Operation *op) {
  return !isa<ToTensorOp, ToBufferOp>(op) &&
         (llvm::any_of(op->getOperands(), isCustomTensor) ||
          llvm::any_of(op->getResults(), isCustomTensor));
}

/// MLIR's models of control flow and calls assume builtin tensors.
static BufferizableOpInterface getModel(Operation *op) {
  if (op->getNumRegions() || op->hasTrait<OpTrait::IsTerminator>() ||
      isa<SelectLikeOpInterface, func::CallOp>(op))
    return nullptr;
  return dyn_cast<BufferizableOpInterface>(op);
}

CustomTypeConverter::CustomTypeConverter(const BufferizeOptions &options)
    : allowsUnknownOps(options.allowUnknownOps) {
  modelOptions.bufferAlignment = options.alignment;
}

void CustomTypeConverter::addTarget(Operation *root, bool convertsSignature) {
  size_t count = ops.size() + functions.size();
  if (auto function = dyn_cast<func::FuncOp>(root);
      function && convertsSignature &&
      (llvm::any_of(function.getArgumentTypes(), isCustomTensorType) ||
       llvm::any_of(function.getResultTypes(), isCustomTensorType)))
    functions.insert(function);
  walkPayload(root, [&](Operation *op) {
    if (hasCustomTensors(op) && isOpAllowed(op))
      ops.insert(op);
  });
  if (ops.size() + functions.size() != count)
    scopes.insert(getScope(root));
}

Type CustomTypeConverter::getBufferType(Type type, Location loc) const {
  if (!isCustomTensorType(type))
    return type;
  return cast<bufferization::TensorLikeType>(type)
      .getBufferType(modelOptions, [&] { return emitError(loc); })
      .value_or(bufferization::BufferLikeType());
}

LogicalResult CustomTypeConverter::checkOp(Operation *op, bool hasWrites,
                                           Report &report) {
  auto reject = [&](const Twine &cause) {
    return report.emitSilenceableError(op, "cannot bufferize '" +
                                               op->getName().getStringRef() +
                                               "': " + cause);
  };
  if (isa<func::ReturnOp>(op))
    return success();
  BufferizableOpInterface model = getModel(op);
  bool isCall = isa<func::CallOp>(op);
  if (!model && !isCall && !allowsUnknownOps)
    return reject("it has no bufferization model for a custom tensor type; "
                  "lower it first, or set allow_unknown_ops");
  bufferization::AnalysisState state(modelOptions);
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isCustomTensor(operand.get()) ||
        !(isCall ? hasWrites
                 : model && model.bufferizesToMemoryWrite(operand, state)))
      continue;
    // Each tensor that may share the buffer must end at this write.
    for (SmallVector<Value> aliases = {operand.get()}; !aliases.empty();) {
      Value alias = aliases.pop_back_val();
      auto view = alias.getDefiningOp<ToTensorOp>();
      if (!alias.hasOneUse() || alias.getParentBlock() != op->getBlock() ||
          (view && !view.getWritable()))
        return reject("it may write a tensor of a custom type that is still "
                      "needed, and such a tensor cannot be copied");
      Operation *producer = alias.getDefiningOp();
      if (!producer || view)
        continue;
      BufferizableOpInterface producerModel = getModel(producer);
      for (OpOperand &source : producer->getOpOperands())
        // An earlier write has checked its own operand.
        if (isCustomTensor(source.get()) && !isa<func::CallOp>(producer) &&
            (!producerModel ||
             (!producerModel.bufferizesToMemoryWrite(source, state) &&
              producerModel.getAliasingValues(source, state).getNumAliases())))
          aliases.push_back(source.get());
    }
  }
  return success();
}

LogicalResult CustomTypeConverter::check(Report &report) {
  if (scopes.empty())
    return success();
  bufferization::AnalysisState state(modelOptions);
  bool hasWrites = llvm::any_of(ops, [&](Operation *op) {
    BufferizableOpInterface model = getModel(op);
    return model && llvm::any_of(op->getOpOperands(), [&](OpOperand &operand) {
             return isCustomTensor(operand.get()) &&
                    model.bufferizesToMemoryWrite(operand, state);
           });
  });
  for (Operation *op : ops)
    if (failed(checkOp(op, hasWrites, report)))
      return failure();
  CallSites callSites;
  for (Operation *function : functions)
    for (Operation *call : callSites.getDirectCalls(function))
      if (!ops.contains(call))
        return report.emitSilenceableError(
            call,
            "cannot change the signature of @" +
                cast<func::FuncOp>(function).getName() +
                ": a call of it is outside the target; target the module");
  return success();
}

static Value castToBuffer(Rewriter &rewriter, Value value, Type type) {
  if (value.getType() == type)
    return value;
  return ToBufferOp::create(rewriter, value.getLoc(), type, value);
}

/// Makes the users of `tensor` take a tensor that views `buffer`.
static void replaceWithTensorOf(Rewriter &rewriter, Value tensor, Type type,
                                Value buffer) {
  rewriter.remapHandles(tensor, buffer);
  if (type == buffer.getType())
    return rewriter.replaceAllUsesWith(tensor, buffer);
  auto view = ToTensorOp::create(rewriter, buffer.getLoc(), type, buffer,
                                 /*restrict=*/true, /*writable=*/true);
  rewriter.replaceAllUsesExcept(tensor, view, view);
}

void CustomTypeConverter::convertSignature(Rewriter &rewriter,
                                           func::FuncOp function) {
  auto convertTypes = [&](TypeRange types) {
    return llvm::map_to_vector(types, [&](Type type) {
      return getBufferType(type, function.getLoc());
    });
  };
  rewriter.modifyOpInPlace(function, [&] {
    function.setType(
        rewriter.getFunctionType(convertTypes(function.getArgumentTypes()),
                                 convertTypes(function.getResultTypes())));
  });
  if (function.isExternal())
    return;
  rewriter.setInsertionPointToStart(&function.front());
  for (auto [argument, type] :
       llvm::zip_equal(function.getArguments(), function.getArgumentTypes()))
    if (Type tensorType = argument.getType(); tensorType != type) {
      argument.setType(type);
      replaceWithTensorOf(rewriter, argument, tensorType, argument);
    }
  for (auto exit : function.getBody().getOps<func::ReturnOp>()) {
    rewriter.setInsertionPoint(exit);
    for (auto [operand, type] :
         llvm::zip_equal(exit->getOpOperands(), function.getResultTypes()))
      operand.set(castToBuffer(rewriter, operand.get(), type));
  }
}

void CustomTypeConverter::convertCall(Rewriter &rewriter, func::CallOp call,
                                      func::FuncOp callee) {
  rewriter.setInsertionPoint(call);
  SmallVector<Value> operands;
  for (auto [operand, type] :
       llvm::zip_equal(call.getOperands(), callee.getArgumentTypes()))
    operands.push_back(castToBuffer(rewriter, operand, type));
  Operation *rebuilt =
      rebuildOp(rewriter, call, callee.getResultTypes(), operands);
  for (auto [old, result] :
       llvm::zip_equal(call.getResults(), rebuilt->getResults()))
    replaceWithTensorOf(rewriter, old, old.getType(), result);
  rewriter.eraseOp(call);
}

LogicalResult CustomTypeConverter::convert(Rewriter &rewriter) {
  for (Operation *function : functions)
    for (Type type : llvm::concat<const Type>(
             cast<func::FuncOp>(function).getArgumentTypes(),
             cast<func::FuncOp>(function).getResultTypes()))
      if (!getBufferType(type, function->getLoc()))
        return failure();
  for (Operation *function : functions)
    convertSignature(rewriter, cast<func::FuncOp>(function));
  TransitiveEffects effects;
  bufferization::BufferizationState state;
  for (Operation *scope : scopes) {
    // The conversion of the builtin tensors has rebuilt some of `ops`.
    SmallVector<Operation *> remainingOps;
    walkScope(scope, [&](Operation *op) {
      if (hasCustomTensors(op) && (ops.contains(op) || isa<func::CallOp>(op)))
        remainingOps.push_back(op);
    });
    for (Operation *op : remainingOps) {
      if (auto call = dyn_cast<func::CallOp>(op)) {
        Operation *callee = effects.resolveCallee(call);
        if (functions.contains(callee))
          convertCall(rewriter, call, cast<func::FuncOp>(callee));
        continue;
      }
      rewriter.setInsertionPoint(op);
      if (BufferizableOpInterface model = getModel(op))
        if (failed(model.bufferize(rewriter, modelOptions, state)))
          return failure();
    }

    SmallVector<ToTensorOp> views;
    walkScope(scope, [&](Operation *op) {
      if (auto view = dyn_cast<ToTensorOp>(op);
          view && isCustomTensor(view.getResult()))
        views.push_back(view);
    });
    for (ToTensorOp view : views) {
      for (Operation *user : llvm::make_early_inc_range(view->getUsers()))
        if (isa<ToBufferOp>(user) &&
            user->getResult(0).getType() == view.getBuffer().getType())
          rewriter.replaceOp(user, view.getBuffer());
      if (view->use_empty())
        rewriter.eraseOp(view);
    }
  }
  return success();
}
