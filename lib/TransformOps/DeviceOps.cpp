//===- DeviceOps.cpp - Ops that rewrite GPU kernels -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/ApplyRewrite.h"
#include "hone/TransformOps/HoneOps.h"
#include "hone/Transforms/Devices.h"

using namespace mlir;
using namespace mlir::hone;

DiagnosedSilenceableFailure
AssignMemorySpacesOp::apply(transform::TransformRewriter &,
                            transform::TransformResults &results,
                            transform::TransformState &state) {
  return applyRewrite(*this, results, state, assignMemorySpaces);
}

DiagnosedSilenceableFailure
DistributeToThreadsOp::apply(transform::TransformRewriter &,
                             transform::TransformResults &results,
                             transform::TransformState &state) {
  DistributeToThreadsOptions options{getThreadCount(), int64_t(getWarpSize())};
  return applyRewrite(*this, results, state,
                      [&](Rewriter &rewriter, const Targets &targets,
                          Report &report, SmallVectorImpl<Operation *> &loops) {
                        return distributeToThreads(rewriter, targets, options,
                                                   report, loops);
                      });
}

DiagnosedSilenceableFailure
MarkDistinctArgumentsOp::apply(transform::TransformRewriter &,
                               transform::TransformResults &results,
                               transform::TransformState &state) {
  return applyRewrite(*this, results, state, markDistinctArguments);
}

DiagnosedSilenceableFailure
CheckKernelAllocationsOp::apply(transform::TransformRewriter &,
                                transform::TransformResults &results,
                                transform::TransformState &state) {
  return applyRewrite(*this, results, state, checkKernelAllocations);
}
