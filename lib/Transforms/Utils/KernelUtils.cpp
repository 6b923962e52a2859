//===- KernelUtils.cpp - What rewrites of kernels share -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/KernelUtils.h"
#include "Analysis/ControlFlow/Kernels.h"
#include "Analysis/Subset/Accesses.h"

using namespace mlir;
using namespace mlir::hone;

FailureOr<SmallVector<Operation *>> hone::findKernels(const Targets &targets,
                                                      Report &report) {
  for (Operation *root : targets.getRoots())
    if (Operation *kernel = findKernel(root->getParentOp()))
      return report.emitSilenceableError(
          kernel,
          "the target is only a part of this kernel; target the kernel");
  SmallVector<Operation *> kernels;
  targets.walk([&](Operation *op) {
    if (isKernel(op) && findKernel(op) == op)
      kernels.push_back(op);
  });
  for (Operation *kernel : kernels) {
    Operation *withTensors = nullptr;
    walkPayload(kernel, [&](Operation *op) {
      if (!withTensors && hasTensors(op))
        withTensors = op;
    });
    if (withTensors)
      return report.emitSilenceableError(
          withTensors,
          "a kernel has tensors; run transform.hone.bufferize first");
  }
  return kernels;
}
