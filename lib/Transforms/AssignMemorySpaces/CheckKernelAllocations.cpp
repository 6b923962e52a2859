//===- CheckKernelAllocations.cpp - No heap in a kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Device/Mapping.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "Transforms/Utils/KernelUtils.h"
#include "hone/Transforms/Devices.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

LogicalResult hone::checkKernelAllocations(Rewriter &, const Targets &targets,
                                           Report &report) {
  FailureOr<SmallVector<Operation *>> kernels = findKernels(targets, report);
  if (failed(kernels))
    return failure();
  TransitiveEffects effects;
  Operation *allocation = nullptr;
  for (Operation *kernel : *kernels)
    walkScope(kernel, [&](Operation *op) {
      if (!allocation && !op->getNumRegions() &&
          (effects.mayAllocateOnHeap(op) ||
           (isa<memref::AllocaOp>(op) &&
            isInWorkgroupMemory(op->getResult(0)))))
        allocation = op;
    });
  if (!allocation)
    return success();
  return report.emitSilenceableError(
      allocation, "a kernel still allocates at run time; the remarks of "
                  "transform.hone.plan_memory give the reason");
}
