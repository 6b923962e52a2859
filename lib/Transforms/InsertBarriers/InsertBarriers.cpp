//===- InsertBarriers.cpp - Barriers between threads ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Device/Mapping.h"
#include "Transforms/InsertBarriers/BarrierPlanner.h"
#include "Transforms/InsertBarriers/SplitLoop.h"
#include "Transforms/Utils/KernelUtils.h"
#include "hone/Transforms/Devices.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace mlir::hone;

LogicalResult hone::insertBarriers(Rewriter &rewriter, const Targets &targets,
                                   Report &report,
                                   SmallVectorImpl<Operation *> &barriers) {
  FailureOr<SmallVector<Operation *>> kernels = findKernels(targets, report);
  if (failed(kernels))
    return failure();
  SmallVector<Operation *> positions;
  for (Operation *kernel : *kernels) {
    FailureOr<SmallVector<Operation *>> planned = planBarriers(kernel, report);
    if (failed(planned))
      return failure();
    positions.append(*planned);
  }
  // A split may erase a pure op that follows an earlier position, but not the
  // access before that position.
  for (Operation *&position : positions)
    if (isMappedWithinBlock(position->getParentOp()))
      position = position->getPrevNode();
  // From the end, so that each op of a loop that is split moves once.
  for (Operation *before : llvm::reverse(positions)) {
    if (isMappedWithinBlock(before->getParentOp()))
      before = splitLoopBefore(rewriter, before->getNextNode());
    rewriter.setInsertionPoint(before);
    barriers.push_back(gpu::BarrierOp::create(rewriter, before->getLoc()));
    report.addPassedRemark(barriers.back(),
                           "orders conflicting accesses of different threads");
  }
  std::ranges::reverse(barriers);
  return success();
}
