//===- OpSemantics.h - What an op may do ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_SEMANTICS_OPSEMANTICS_H
#define HONE_LIB_ANALYSIS_SEMANTICS_OPSEMANTICS_H

// Rewrites ask these functions rather than MLIR's interfaces or the name of an
// op. Each answer starts from "may do anything". Interfaces narrow it, and
// Corrections.h overrides the interfaces. Unless stated otherwise, an answer is
// about the op itself, and not about the ops in its regions or its callee.

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::hone {

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

struct MemoryAccess {
  enum Kind : uint8_t { Read, Write, Free };

  /// Whether it may access any buffer whose address is known elsewhere.
  bool isOfUnknownMemory() const {
    return !value || !isa<BaseMemRefType>(value.getType());
  }

  Kind kind;
  /// A memref or a pointer; null if the op names neither.
  Value value;
};

SmallVector<MemoryAccess, 4> getMemoryAccesses(Operation *op);

/// Whether nothing is known of `op`, so that it may also capture its operands.
bool isOpaque(Operation *op);

/// Whether the op that defines `value` allocates it as a buffer that outlives
/// the stack frame.
bool isHeapAllocation(Value value);

/// Whether the owner of `memref` may write or free it.
bool mayWrite(OpOperand &memref);

/// Whether `op` may access memory other than through its memref operands.
bool mayAccessUnknownMemory(Operation *op);
bool mayWriteUnknownMemory(Operation *op);

/// Whether the body of a linalg op uses the elements of `operand`. Unlike
/// `payloadUsesValueFromOperand`, this is right for the init of `linalg.map`.
bool isReadByPayload(OpOperand &operand);

/// Whether the body of the linalg op `op` has no memory effects.
bool hasPurePayload(Operation *op);

//===----------------------------------------------------------------------===//
// Control
//===----------------------------------------------------------------------===//

/// Whether `op` may end the program or never finish, and so may be what keeps
/// the ops after it from undefined behaviour.
bool mayNotReturn(Operation *op);

/// Whether `op`, with its regions, may run where the input does not run it.
bool isSafeToSpeculate(Operation *op);

/// Whether an affine expression of `op` may divide by a value that is not
/// positive.
bool hasDynamicDivisor(Operation *op);

/// Whether `op` may use its operands, or run its regions, after it returns.
bool isAsynchronous(Operation *op);

/// Whether the regions of `op` have finished when `op` returns.
bool executesRegionsSynchronously(Operation *op);

/// A later op in the block of the asynchronous `op`, after which `op` has
/// finished. Null if none is known. With `limit`, the wait may also follow an
/// op around `op` that is nested in `limit`.
Operation *findMatchingWait(Operation *op, Region *limit = nullptr);

//===----------------------------------------------------------------------===//
// Threads
//===----------------------------------------------------------------------===//

/// Whether it may matter which threads run `op` together.
bool isConvergent(Operation *op);

/// Whether the threads of a workgroup may get different results from `op` for
/// equal operands and equal memory.
bool isThreadDependent(Operation *op);

/// Whether a call or function carries one of LLVM's marks against merging.
bool isMarkedConvergent(Operation *op);

/// Whether `op` is nested in a GPU kernel or a convergent function.
bool isInDeviceCode(Operation *op);

/// Whether several threads may run the code of `scope` as a workgroup.
bool mayRunAsWorkgroup(Operation *scope);

/// Whether the threads of a workgroup that each allocate a buffer of `type` may
/// all get the same one.
bool mayBeWorkgroupMemory(BaseMemRefType type);

/// The name of the LLVM intrinsic that `op` is or calls, or an empty string.
StringRef getIntrinsicName(Operation *op);

//===----------------------------------------------------------------------===//
// Layouts and signatures
//===----------------------------------------------------------------------===//

/// Whether the tensor `operand` needs a row-major buffer without gaps.
bool needsContiguousBuffer(OpOperand &operand);

/// The distance in bytes between elements of `type` once they are lowered to
/// LLVM, or a bound on it. None if it is not known.
std::optional<int64_t> getElementSizeInBytes(Type type, Operation *op);

/// The bytes of a buffer of `type` in the data layout at `op`. None if the size
/// is dynamic or does not fit in 63 bits.
std::optional<int64_t> getSizeInBytes(Type type, Operation *op);

/// The attribute `name` of `value`, if that is in the signature of a function.
/// The attributions of a `gpu.func` are not.
Attribute getArgumentAttr(Value value, StringRef name);

/// Whether code outside the module may call `function`, which fixes its ABI.
bool isExternallyCallable(FunctionOpInterface function);

/// On an argument of a declaration: the function neither keeps nor returns a
/// reference to that buffer.
constexpr StringLiteral kNoCaptureAttrName = "hone.nocapture";

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_SEMANTICS_OPSEMANTICS_H
