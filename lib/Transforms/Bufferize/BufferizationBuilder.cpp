//===- BufferizationBuilder.cpp - Makes allocations and copies ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Bufferize/BufferizationBuilder.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Transforms/Bufferize/LayoutInference.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::hone;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

BufferizationBuilder::BufferizationBuilder(Rewriter &outer,
                                           const BufferizeOptions &options)
    : rewriter(outer.getContext(), this), outer(outer), options(options) {
  modelOptions.bufferAlignment = options.alignment;
  modelOptions.defaultMemorySpaceFn = [&options](TensorType type) {
    return std::optional(options.getMemorySpace(type));
  };
  modelOptions.allocationFn = [this](OpBuilder &, Location loc, MemRefType type,
                                     ValueRange sizes,
                                     unsigned) -> FailureOr<Value> {
    return allocate(loc, type, sizes);
  };
  modelOptions.memCpyFn = [this](OpBuilder &, Location loc, Value from,
                                 Value to) {
    copy(loc, from, to);
    return success();
  };
}

void BufferizationBuilder::track(Operation *op) {
  if (positionOf.try_emplace(op, tracked.size()).second)
    tracked.emplace_back(op, cause);
}

/// Whether `op` only serves its users.
static bool isErasableIfUnused(Operation *op) {
  return (op->getNumResults() == 1 && isHeapAllocation(op->getResult(0)) &&
          hasSingleEffect<MemoryEffects::Allocate>(op)) ||
         isa<memref::GetGlobalOp, memref::DimOp, memref::SubViewOp,
             memref::CastOp, memref::ExpandShapeOp, memref::CollapseShapeOp,
             arith::ConstantOp, tensor::EmptyOp, ToTensorOp, ToBufferOp>(op);
}

void BufferizationBuilder::notifyOperationInserted(
    Operation *op, OpBuilder::InsertPoint previous) {
  if (previous.isSet())
    return;
  if (isErasableIfUnused(op))
    track(op);
  if (!modelResults)
    return;
  if (opBeingBufferized && op->getName() == opBeingBufferized->getName())
    successor = op;
  else if (hasTensors(op) && !isa<ToTensorOp>(op))
    modelWorklist.push_back(op);
}

void BufferizationBuilder::notifyOperationErased(Operation *op) {
  if (op == opBeingBufferized) {
    if (successor) {
      successor->setDiscardableAttrs(op->getDiscardableAttrDictionary());
      outer.remapHandles(op, successor);
    }
    opBeingBufferized = successor = nullptr;
  }
  if (modelResults)
    llvm::replace(modelWorklist, op, static_cast<Operation *>(nullptr));
  if (auto found = positionOf.find(op); found != positionOf.end()) {
    tracked[found->second].first = nullptr;
    positionOf.erase(found);
    for (Value result : op->getResults())
      bases.erase(result);
  }
  HandleTrackingListener::notifyOperationErased(op);
}

void BufferizationBuilder::notifyOpRemapped(Operation *from, Operation *to) {
  outer.remapHandles(from, to);
}

void BufferizationBuilder::notifyValueRemapped(Value from, Value to) {
  if (modelResults)
    llvm::replace(*modelResults, from, to);
  outer.remapHandles(from, to);
}

/// The model of a pad may insert an empty source at the end of its result.
static void legalizeOffsets(Rewriter &rewriter,
                            tensor::InsertSliceOp insertion) {
  SmallVector<OpFoldResult> offsets = insertion.getMixedOffsets();
  for (auto [offset, size] :
       llvm::zip_equal(offsets, insertion.getType().getShape()))
    offset = legalizeSliceOffset(rewriter, insertion.getLoc(), offset, size);
  auto [staticOffsets, dynamicOffsets] = decomposeMixedValues(offsets);
  insertion.setStaticOffsets(staticOffsets);
  insertion.getOffsetsMutable().assign(dynamicOffsets);
}

LogicalResult
BufferizationBuilder::callBufferize(Operation *op,
                                    SmallVectorImpl<Value> &results) {
  for (Value result : op->getResults())
    results.push_back(isTensor(result) ? result : nullptr);
  llvm::SaveAndRestore collect(modelResults, &results);
  opBeingBufferized = op;
  successor = nullptr;
  // A model may rewrite its op into simpler ones on tensors, all in place.
  modelWorklist = {op};
  for (size_t next = 0; next < modelWorklist.size(); ++next) {
    auto model = dyn_cast_or_null<bufferization::BufferizableOpInterface>(
        modelWorklist[next]);
    if (!model)
      continue;
    rewriter.setInsertionPoint(model);
    if (auto insertion = dyn_cast<tensor::InsertSliceOp>(*model))
      legalizeOffsets(rewriter, insertion);
    if (failed(model.bufferize(rewriter, modelOptions, modelState)))
      return failure();
  }
  opBeingBufferized = nullptr;
  for (Value &result : results) {
    if (!result)
      continue;
    auto toTensorOp = result.getDefiningOp<ToTensorOp>();
    if (!toTensorOp)
      return emitError(result.getLoc(),
                       "the op's bufferization model left a tensor");
    outer.remapHandles(result, toTensorOp.getBuffer());
    result = toTensorOp.getBuffer();
  }
  return success();
}

Value BufferizationBuilder::allocate(Location loc, MemRefType type,
                                     ValueRange sizes) {
  return getBufferBuilder(loc).allocate(type, sizes);
}

Value BufferizationBuilder::allocateLike(Location loc, Value buffer) {
  auto type = cast<BaseMemRefType>(buffer.getType());
  return getBufferBuilder(loc).allocateLike(
      buffer, getIdentityType(type, type.getMemorySpace()));
}

Value BufferizationBuilder::copyForLayout(Location loc, Value buffer,
                                          BaseMemRefType type,
                                          bool withContents) {
  llvm::SaveAndRestore opCause(
      cause, Cause{.site = cause.site, .op = cause.op, .isForLayout = true});
  if (!canAllocate(type))
    type = getIdentityType(type, type.getMemorySpace());
  Value fresh = getBufferBuilder(loc).allocateLike(buffer, type);
  if (withContents)
    copy(loc, buffer, fresh);
  return fresh;
}

void BufferizationBuilder::copy(Location loc, Value from, Value to) {
  track(getBufferBuilder(loc).copy(from, to, options.useLinalgCopy));
}

Value BufferizationBuilder::castOrCopy(Location loc, Value buffer,
                                       BaseMemRefType type, bool withContents) {
  if (!isAlwaysCastable(cast<BaseMemRefType>(buffer.getType()), type))
    buffer = copyForLayout(loc, buffer, type, withContents);
  if (buffer.getType() == type)
    return buffer;
  return memref::CastOp::create(rewriter, loc, type, buffer);
}

Value BufferizationBuilder::getConstant(arith::ConstantOp constant) {
  Operation *module = SymbolTable::getNearestSymbolTable(constant);
  auto type = cast<MemRefType>(options.getNewBufferType(constant.getType()));
  // transform.alternatives works on a function that is in no module yet.
  if (!module)
    return ToBufferOp::create(rewriter, constant.getLoc(), type,
                              rewriter.clone(*constant)->getResult(0),
                              /*read_only=*/true);
  IntegerAttr alignment = options.alignment
                              ? rewriter.getI64IntegerAttr(options.alignment)
                              : nullptr;
  // bufferization::getGlobalFor searches the whole module for each constant.
  auto [known, isNew] = moduleCache->constants.try_emplace({module, alignment});
  if (isNew)
    for (auto global : module->getRegion(0).getOps<memref::GlobalOp>())
      if (global.getConstantInitValue() &&
          global.getAlignmentAttr() == alignment &&
          global.getType().getLayout().isIdentity())
        known->second.try_emplace(global.getConstantInitValue(), global);
  // The value of a global has no encoding.
  Attribute value = constant.getValue();
  if (auto dense = dyn_cast<DenseElementsAttr>(value))
    value = dense.reshape(
        RankedTensorType::get(type.getShape(), type.getElementType()));
  auto global = cast_or_null<memref::GlobalOp>(known->second.lookup(value));
  if (!global || global.getType() != type) {
    std::string stem = "__constant_";
    llvm::raw_string_ostream stream(stem);
    for (int64_t size : type.getShape())
      stream << size << 'x';
    stream << type.getElementType();
    OpBuilder builder(constant.getContext());
    global = memref::GlobalOp::create(builder, constant.getLoc(), stem,
                                      builder.getStringAttr("private"), type,
                                      value, /*constant=*/true, alignment);
    moduleCache->insertSymbol(module, global,
                              module->getRegion(0).front().begin());
    known->second[value] = global;
    newGlobals.push_back(global);
  }
  return memref::GetGlobalOp::create(rewriter, constant.getLoc(),
                                     global.getType(), global.getSymName());
}

Value BufferizationBuilder::toTensor(Location loc, Type type, Value buffer,
                                     bool isWritable) {
  return ToTensorOp::create(rewriter, loc, type, buffer, /*restrict=*/true,
                            isWritable);
}

Value BufferizationBuilder::getBase(Value buffer) {
  SmallVector<Value> path;
  while (!bases.contains(buffer)) {
    OpOperand *source = getViewSource(buffer);
    if (!source)
      break;
    path.push_back(std::exchange(buffer, source->get()));
  }
  Value base = bases.lookup_or(buffer, buffer);
  for (Value view : path)
    bases[view] = base;
  return base;
}

void BufferizationBuilder::finish(Report &report, BufferizeResult &result) {
  // Users are mostly tracked after what they use, and the rest go next time.
  for (bool changed = true; std::exchange(changed, false);)
    for (size_t position = tracked.size(); position-- > 0;) {
      Operation *op = tracked[position].first;
      if (!op || !op->use_empty() || !isErasableIfUnused(op))
        continue;
      for (Value operand : op->getOperands())
        changed |= positionOf.lookup(operand.getDefiningOp()) > position;
      rewriter.eraseOp(op);
    }

  DenseSet<std::pair<Operation *, StringAttr>> usedGlobals;
  for (auto [op, opCause] : tracked) {
    if (auto load = dyn_cast_or_null<memref::GetGlobalOp>(op))
      usedGlobals.insert({SymbolTable::getNearestSymbolTable(op),
                          load.getNameAttr().getAttr()});
    // The other tracked ops are the copies.
    bool isAllocation = op && llvm::any_of(op->getResults(), isHeapAllocation);
    if (!op || (!isAllocation && isErasableIfUnused(op)))
      continue;
    (isAllocation ? result.allocs : result.copies).push_back(op);
    report.addMissedRemark(op, [&, op = op, opCause = opCause](Remark &remark) {
      explain(op, opCause, remark);
    });
  }
  for (memref::GlobalOp global : newGlobals)
    if (!usedGlobals.contains(
            {global->getParentOp(), global.getSymNameAttr()})) {
      moduleCache->constants[{global->getParentOp(), global.getAlignmentAttr()}]
          .erase(global.getConstantInitValue());
      moduleCache->symbolTables.getSymbolTable(global->getParentOp())
          .erase(global);
    }
}
