//===- Kernels.cpp - The ops that a workgroup runs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/Kernels.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "Interfaces/Corrections.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;

static ArrayAttr getForallMapping(Operation *op) {
  auto forall = dyn_cast<scf::ForallOp>(op);
  return forall ? forall.getMappingAttr() : nullptr;
}

bool hone::isKernel(Operation *op) {
  if (auto function = dyn_cast<gpu::GPUFuncOp>(op))
    return function.isKernel();
  ArrayAttr mapping = getForallMapping(op);
  return isa<gpu::LaunchOp>(op) ||
         (mapping &&
          llvm::any_of(mapping, llvm::IsaPred<gpu::GPUBlockMappingAttr>));
}

Operation *hone::findKernel(Operation *op) {
  Operation *kernel = nullptr;
  for (; op; op = op->getParentOp())
    if (isKernel(op))
      kernel = op;
  return kernel;
}

bool hone::hasSequentialSemantics(Operation *kernel) {
  if (auto launch = dyn_cast<gpu::LaunchOp>(kernel)) {
    auto [x, y, z] = launch.getThreadIds();
    if (!x.use_empty() || !y.use_empty() || !z.use_empty())
      return false;
  }
  TransitiveEffects effects;
  bool hasMappedForall = false, hasThreadCode = false;
  kernel->walk([&](Operation *op) {
    if (getForallMapping(op))
      hasMappedForall = true;
    auto call = dyn_cast<CallOpInterface>(op);
    StringRef dialect = op->getName().getDialectNamespace();
    hasThreadCode |=
        hasProperty(op, OpProperty::Barrier) || dialect == "nvvm" ||
        dialect == "rocdl" ||
        isa<gpu::ThreadIdOp, gpu::GlobalIdOp, gpu::LaneIdOp, gpu::SubgroupIdOp>(
            op) ||
        (call && effects.mayRunConvergentOp(call));
  });
  return hasMappedForall && !hasThreadCode;
}
