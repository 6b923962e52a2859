//===- Kernels.h - The ops that a workgroup runs ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_KERNELS_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_KERNELS_H

#include "mlir/IR/Operation.h"

namespace mlir::hone {

/// Whether each workgroup runs the body of `op`: it is a block-mapped
/// `scf.forall`, a `gpu.launch`, or a `gpu.func` that is a kernel.
bool isKernel(Operation *op);

/// The outermost kernel that is `op` or is around it; else null.
Operation *findKernel(Operation *op);

/// Whether the ops of `kernel` take effect in program order, because it is not
/// distributed over threads yet. Whatever distributes it adds the barriers.
bool hasSequentialSemantics(Operation *kernel);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_KERNELS_H
