//===- MergeLegality.cpp - What may be merged -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/MergeBlocks/MergeLegality.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Interfaces/Corrections.h"
#include "Support/Workarounds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::hone;

StringRef MergeLegality::checkLegality(Operation *op) {
  if (options.isExcludedOp && options.isExcludedOp(op))
    return "it holds an excluded op";
  if (isa<CallOpInterface>(op) ? effects.mayRunConvergentOp(op)
                               : isConvergent(op))
    return "it holds a convergent op or a barrier";
  return "";
}

/// Tokens stand for their defining op, and LLVM has no phi for these types.
static bool isTokenLike(Type type) {

  return isa<LLVM::LLVMLabelType, LLVM::LLVMMetadataType,
             LLVM::LLVMTargetExtType>(type) ||
         isTokenType(type);
}

/// Whether `op` is known to take any value where it takes a constant.
static bool acceptsNonConstantOperands(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (!op->isRegistered())
    return false;
  if (dialect == "llvm")
    return !isa<LLVM::AllocaOp>(op) && getIntrinsicName(op).empty();
  return llvm::is_contained(
             {"arith", "cf", "complex", "func", "index", "math", "scf"},
             dialect) ||
         llvm::is_contained({"memref.load", "memref.store", "tensor.extract",
                             "tensor.insert", "vector.print"},
                            op->getName().getStringRef());
}

static bool isBundleOperand(OpOperand &operand) {
  return TypeSwitch<Operation *, bool>(operand.getOwner())
      .Case<LLVM::AssumeOp, LLVM::CallIntrinsicOp, LLVM::CallOp,
            LLVM::InvokeOp>([&](auto op) {
        // Bundles are the last operands of each.
        size_t count = op.getOpBundleOperands().join().size();
        return operand.getOperandNumber() + count >= op->getNumOperands();
      })
      .Default(false);
}

bool MergeLegality::hasAffineOperands(Operation *op) {
  return isa_and_nonnull<affine::AffineDialect>(op->getDialect()) &&
         llvm::any_of(op->getOperandTypes(), llvm::IsaPred<IndexType>);
}

bool MergeLegality::mayBecomeArgument(OpOperand &operand,
                                      bool blockHasAffineOps) const {
  Operation *op = operand.getOwner();
  Value value = operand.get();
  Type type = value.getType();
  if (isTokenLike(type) ||
      (options.isExcludedType && options.isExcludedType(type)) ||
      isa<LLVM::InlineAsmOp, LLVM::LandingpadOp>(op))
    return false;
  // Pure ops and the sizes of buffers make symbols out of other symbols.
  if (blockHasAffineOps &&
      (type.isIndex() || (op->getNumResults() && isMemoryEffectFree(op))))
    return false;
  // Lifetime markers, debug declarations and the like must name the object.
  if (StringRef name = getIntrinsicName(op);
      isa<LLVM::LLVMPointerType>(type) && !name.empty() &&
      !name.starts_with("mem") && !name.starts_with("masked"))
    return false;
  // LLVM requires constants or particular ops in some operand bundles.
  if (isBundleOperand(operand))
    return false;
  // Only loads, stores and calls may use the slot of a swifterror argument.
  if (auto call = dyn_cast<CallOpInterface>(op);
      call && call.getArgAttrsAttr() && value.getDefiningOp<LLVM::AllocaOp>())
    return false;
  return !matchPattern(value, m_Constant()) ||
         (!options.keepConstants && acceptsNonConstantOperands(op));
}

bool MergeLegality::canForward(Operation *branch, Value value) {
  // The result of an invoke does not exist yet when it passes its operands.
  if (value.getDefiningOp() == branch ||
      (isa<cf::SwitchOp>(branch) && !isParsableAsDefaultOperand(value)))
    return false;
  if (isa_and_present<LLVM::LLVMDialect>(branch->getDialect()))
    return LLVM::isCompatibleType(value.getType());
  return isa_and_present<cf::ControlFlowDialect>(branch->getDialect());
}
