//===- Effects.cpp - Memory effects and speculation -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/OpSemantics.h"
#include "Interfaces/Corrections.h"
#include "hone/Interfaces/CarriedValuesOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

static bool declaresEffects(Operation *op) {
  return op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
         isa<MemoryEffectOpInterface, SymbolOpInterface,
             bufferization::DeallocOp>(op);
}

bool hone::isOpaque(Operation *op) {
  return !declaresEffects(op) &&
         !hasProperty(op, OpProperty::NoMemoryAccess | OpProperty::NoCapture);
}

bool hone::isReadByPayload(OpOperand &operand) {
  Block *body = &operand.getOwner()->getRegion(0).front();
  return operand.getOperandNumber() < body->getNumArguments() &&
         !body->getArgument(operand.getOperandNumber()).use_empty();
}

bool hone::hasPurePayload(Operation *op) {
  return llvm::all_of(llvm::make_pointer_range(op->getRegion(0).front()),
                      isMemoryEffectFree);
}

SmallVector<MemoryAccess, 4> hone::getMemoryAccesses(Operation *op) {
  SmallVector<MemoryAccess, 4> accesses;
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op)) {
    unsigned inputCount = linalgOp.getNumDpsInputs();
    for (OpOperand &operand : op->getOpOperands()) {
      // The input of a fill is an element, also if it is a memref.
      if (!isa<BaseMemRefType>(operand.get().getType()) ||
          (isa<linalg::FillOp>(op) && operand.getOperandNumber() == 0))
        continue;
      bool isInit = operand.getOperandNumber() >= inputCount;
      if (!isInit || isReadByPayload(operand))
        accesses.push_back({MemoryAccess::Read, operand.get()});
      if (isInit)
        accesses.push_back({MemoryAccess::Write, operand.get()});
    }
    return accesses;
  }
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op)) {
    for (Value buffer : dealloc.getMemrefs())
      accesses.push_back({MemoryAccess::Free, buffer});
    return accesses;
  }

  SmallVector<MemoryEffects::EffectInstance, 4> effects;
  if (auto interface = dyn_cast<MemoryEffectOpInterface>(op))
    interface.getEffects(effects);
  bool isDeclared = declaresEffects(op);
  if ((isDeclared && effects.empty()) ||
      hasProperty(op, OpProperty::NoMemoryAccess))
    return accesses;
  for (const MemoryEffects::EffectInstance &effect : effects) {
    Value value = effect.getValue();
    if (isa<MemoryEffects::Allocate>(effect.getEffect()) ||
        (value && isa<TensorType>(value.getType())))
      continue;
    accesses.push_back(
        {isa<MemoryEffects::Read>(effect.getEffect())   ? MemoryAccess::Read
         : isa<MemoryEffects::Free>(effect.getEffect()) ? MemoryAccess::Free
                                                        : MemoryAccess::Write,
         value});
  }

  // The accesses of an asynchronous op happen at any time until its wait.
  if (isDeclared && !hasProperty(op, OpProperty::Waits | OpProperty::Barrier))
    return accesses;
  for (MemoryAccess::Kind kind : {MemoryAccess::Read, MemoryAccess::Write}) {
    accesses.push_back({kind, nullptr});
    for (Value operand : op->getOperands())
      if (isa<BaseMemRefType>(operand.getType()))
        accesses.push_back({kind, operand});
  }
  return accesses;
}

bool hone::isHeapAllocation(Value value) {
  auto op = value.getDefiningOp<MemoryEffectOpInterface>();
  if (!op || !isa<BaseMemRefType>(value.getType()))
    return false;
  auto effect = op.getEffectOnValue<MemoryEffects::Allocate>(value);
  return effect && !isa<SideEffects::AutomaticAllocationScopeResource>(
                       effect->getResource());
}

bool hone::mayWrite(OpOperand &memref) {
  return llvm::any_of(getMemoryAccesses(memref.getOwner()),
                      [&](MemoryAccess access) {
                        return access.kind != MemoryAccess::Read &&
                               (!access.value || access.value == memref.get());
                      });
}

bool hone::mayAccessUnknownMemory(Operation *op) {
  return llvm::any_of(getMemoryAccesses(op),
                      std::mem_fn(&MemoryAccess::isOfUnknownMemory));
}

bool hone::mayWriteUnknownMemory(Operation *op) {
  return llvm::any_of(getMemoryAccesses(op), [](MemoryAccess access) {
    return access.kind != MemoryAccess::Read && access.isOfUnknownMemory();
  });
}

bool hone::mayNotReturn(Operation *op) {
  if (isa<linalg::LinalgOp>(op))
    return false;
  if (op->getNumRegions())
    if (auto ownerOp = dyn_cast<CarriedValuesOpInterface>(op))
      return ownerOp.neverFinishes();
  // Ops that end the program, such as traps, declare a write that names
  // nothing.
  return hasProperty(op, OpProperty::MayNotReturn) ||
         (llvm::any_of(getMemoryAccesses(op),
                       [](MemoryAccess access) {
                         return access.kind == MemoryAccess::Write &&
                                !access.value;
                       }) &&
          !hasProperty(op, OpProperty::OnlyReadsTensors));
}

bool hone::hasDynamicDivisor(Operation *op) {

  bool found = false;
  auto visit = [&](AffineExpr expr) {
    auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
    if (!binary || expr.getKind() == AffineExprKind::Add ||
        expr.getKind() == AffineExprKind::Mul)
      return;
    auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    found |= !divisor || divisor.getValue() <= 0;
  };
  op->getAttrDictionary().walk(
      [&](AffineMapAttr map) {
        for (AffineExpr expr : map.getValue().getResults())
          expr.walk(visit);
      },
      [&](IntegerSetAttr set) {
        for (AffineExpr expr : set.getValue().getConstraints())
          expr.walk(visit);
      });
  return found;
}

/// Whether the sizes or offsets that `op` bufferizes to are unknown to its
/// verifier, so that they may be negative or out of bounds.
static bool hasUncheckedTensorSizes(Operation *op) {
  bool hasTensor = false, isDynamic = false;
  for (Value value : llvm::concat<Value>(ValueRange(op->getOperands()),
                                         ValueRange(op->getResults())))
    if (auto tensor = dyn_cast<TensorType>(value.getType())) {
      hasTensor = true;
      isDynamic |= !tensor.hasStaticShape();
    }
  if (!hasTensor || isa<ShapedDimOpInterface, tensor::RankOp>(op))
    return false;
  return isDynamic ||
         (isa<OffsetSizeAndStrideOpInterface, tensor::PadOp>(op) &&
          llvm::any_of(op->getOperandTypes(), llvm::IsaPred<IndexType>));
}

static bool mayTrap(Operation *op) {
  auto isPositive = [](Value divisor) {
    APInt value;
    return matchPattern(divisor, m_ConstantInt(&value)) &&
           value.isStrictlyPositive();
  };
  if (hasProperty(op, OpProperty::Divides) &&
      !llvm::all_of(op->getOperands().drop_front(), isPositive))
    return true;
  return hasProperty(op, OpProperty::MayTrap) || hasUncheckedTensorSizes(op) ||
         hasDynamicDivisor(op);
}

bool hone::isSafeToSpeculate(Operation *op) {
  return isPure(op) && !op->walk([](Operation *nested) {
                            return mayTrap(nested) || isConvergent(nested)
                                       ? WalkResult::interrupt()
                                       : WalkResult::advance();
                          }).wasInterrupted();
}
