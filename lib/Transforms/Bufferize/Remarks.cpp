//===- Remarks.cpp - Why a buffer or copy is there ------------------------===//
//------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Subset/Accesses.h"
#include "Transforms/Bufferize/BufferizationBuilder.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

static std::string quote(OperationName name) {
  return ("'" + name.getStringRef() + "'").str();
}

template <typename... OpTys>
static bool isNameOf(OperationName name) {
  return ((name.getStringRef() == OpTys::getOperationName()) || ...);
}

/// Describes a write to a tensor that `source` defines and that must not
/// change.
static void describeReadOnly(OperationName source, Remark &remark) {
  remark.suggestion = "write to a tensor.empty";
  if (source.hasInterface<FunctionOpInterface>()) {
    remark.message += "an argument that is read-only";
    remark.suggestion += ", or drop bufferization.writable = false";
  } else if (source.hasTrait<OpTrait::ConstantLike>()) {
    remark.message += "a constant";
  } else if (isNameOf<bufferization::ToTensorOp>(source)) {
    remark.message += "the read-only memory of " + quote(source);
    remark.suggestion += ", or mark that op 'writable'";
  } else {
    remark.message +=
        "a tensor of " + quote(source) + " that is read-only or still in use";
  }
}

void hone::describe(const Conflict &conflict, Remark &remark) {
  std::string write = quote(conflict.write.name),
              other = quote(conflict.other.name);
  StringRef note;
  switch (conflict.kind) {
  case Conflict::ReadAfterWrite:
    if (conflict.write.location == conflict.other.location && write == other) {
      remark.message +=
          write + " would overwrite a tensor that " +
          "the same op reads at other indices or in a later iteration";
      remark.suggestion =
          "write to a tensor.empty, or to a tensor that the loop carries";
      note = "the later read";
      break;
    }
    remark.message +=
        write + " would overwrite a tensor that " + other + " still reads";
    remark.suggestion =
        "read before writing, or give the write a destination of its own";
    note = "the later read";
    break;
  case Conflict::ReadOnly:
    remark.message += write + " would overwrite ";
    describeReadOnly(conflict.other.name, remark);
    note = "the source of that tensor";
    break;
  case Conflict::ParallelWrite:
    remark.message +=
        write + " would write one buffer from all iterations of " + other;
    remark.suggestion = "write to a slice of a shared output";
    note = "the parallel loop";
    break;
  case Conflict::LoopCarriedDependence:
    remark.message += "the next iteration would change the result of " + write +
                      " while the loop still carries it";
    remark.suggestion = "write to the carried tensor";
    note = "the loop";
    break;
  case Conflict::AliasesActiveOperand:
    remark.message +=
        write + " would write a buffer that " + other + " holds as well";
    remark.suggestion = "give each its own destination";
    note = "the other user";
    break;
  case Conflict::YieldsValueDefinedAbove:
    remark.message +=
        "the next iteration would overwrite a tensor from outside the loop";
    remark.suggestion = "yield a tensor that the loop carries or makes";
    note = "the loop";
    break;
  case Conflict::AliasingYields:
    remark.message += "the loop would carry one buffer twice, and overwrite it";
    remark.suggestion = "yield each tensor once";
    note = "the loop";
    break;
  case Conflict::MemRefClobbered:
    remark.message += "the tensor views memory that may change after " + write +
                      " while it is still needed";
    remark.suggestion = "finish with the tensor before the memory changes";
    note = "the later read";
    break;
  case Conflict::Escapes:
    remark.message += "the buffer that " + write +
                      " gets may be accessed at any later time, through a "
                      "pointer, a result or an asynchronous op";
    remark.suggestion = "keep such references in their block, and wait there";
    break;
  case Conflict::AnalysisLimitExceeded:
    remark.message += "too many live tensors may share the buffer of " + write +
                      " to prove it free";
    break;
  }
  remark.addNote(conflict.write.location, "the write");
  if (!note.empty())
    remark.addNote(conflict.other.location, note);
}

/// Says where the data of an insertion or a yield comes from.
void BufferizationBuilder::describeCopySource(Value source, Value destination,
                                              Remark &remark) {
  Value base = getBase(source);
  Operation *origin = base.getDefiningOp();
  if (base == getBase(destination)) {
    remark.message += " moves data within one buffer";
    return;
  }
  remark.addNote(base.getLoc(), "the source");
  if (isa_and_nonnull<memref::GetGlobalOp>(origin)) {
    remark.message += " copies a constant, which no op computes";
    return;
  }
  if (isa_and_nonnull<bufferization::ToBufferOp>(origin) ||
      (!origin &&
       isa<FunctionOpInterface>(base.getParentBlock()->getParentOp()) &&
       base.getParentBlock()->isEntryBlock())) {
    remark.message += " copies a tensor that comes from outside";
    remark.suggestion = "let its producer write to the destination";
    return;
  }
  if (source.getDefiningOp<memref::SubViewOp>()) {
    remark.message += " copies a part of another tensor";
    remark.suggestion = "compute that part on its own, or read it where it is";
    return;
  }
  remark.message += " copies a tensor that has a buffer of its own";
  remark.suggestion = "let its producer write to the destination";
  auto position = positionOf.find(origin);
  if (position == positionOf.end())
    return;
  const Cause &opCause = tracked[position->second].second;
  if (opCause.conflict) {
    remark.message += ", because ";
    describe(*opCause.conflict, remark);
  } else if (opCause.site && isNameOf<tensor::EmptyOp>(opCause.site->name)) {
    remark.emptyTensor = {opCause.op, opCause.site->location};
    remark.suggestion =
        "eliminate_empty_tensors saves it, or names the blocking op";
  }
}

void BufferizationBuilder::explain(Operation *op, const Cause &opCause,
                                   Remark &remark) {
  if (opCause.conflict)
    return describe(*opCause.conflict, remark);
  OperationName name = opCause.site->name;
  bool isAlloc = llvm::any_of(op->getResults(), isBuffer);
  remark.message = quote(name);
  if (opCause.isForLayout ||
      isNameOf<tensor::CollapseShapeOp, tensor::ReshapeOp>(name)) {
    remark.message +=
        " needs another layout or memory space than its operand has";
    remark.suggestion = "pass a whole tensor rather than a slice";
  } else if (isNameOf<bufferization::AllocTensorOp>(name)) {
    remark.message += " asks for a buffer of its own";
    if (!isAlloc)
      remark.suggestion = "if it copies an argument for use as a loop init, "
                          "mark the argument bufferization.writable = true";
  } else if (!isAlloc) {
    // The operands of a callback's op may have any order.
    if (isa<memref::CopyOp, linalg::CopyOp>(op))
      describeCopySource(op->getOperand(0), op->getOperand(1), remark);
  } else if (isNameOf<tensor::EmptyOp>(name)) {
    remark.message += " has no destination";
    remark.emptyTensor = {opCause.op, opCause.site->location};
    remark.suggestion =
        "eliminate_empty_tensors finds one, or names the blocking op";
  } else {
    remark.message += " makes a new tensor";
  }
}
