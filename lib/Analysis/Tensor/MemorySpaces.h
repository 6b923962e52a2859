//===- MemorySpaces.h - Tensors outside the default space -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_MEMORYSPACES_H
#define HONE_LIB_ANALYSIS_TENSOR_MEMORYSPACES_H

#include "mlir/IR/Operation.h"

namespace mlir::hone {

/// The tensors of `scopes` and their callees whose buffer may be in a memory
/// space that the program chose.
DenseSet<Value> findTensorsInMemorySpaces(ArrayRef<Operation *> scopes);

/// Whether the result of a destination-style op may be written to the buffer of
/// `input`, which the program allocated in a memory space, in place of `init`.
bool canReplaceInMemorySpace(Value input, OpOperand &init);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_MEMORYSPACES_H
