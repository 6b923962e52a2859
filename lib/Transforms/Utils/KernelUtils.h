//===- KernelUtils.h - What rewrites of kernels share -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_UTILS_KERNELUTILS_H
#define HONE_LIB_TRANSFORMS_UTILS_KERNELUTILS_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"

namespace mlir::hone {

/// The outermost kernels in `targets`. Rejects a target that is only a part of
/// a kernel, and a kernel that has tensors.
FailureOr<SmallVector<Operation *>> findKernels(const Targets &targets,
                                                Report &report);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_UTILS_KERNELUTILS_H
