//===- BufferOps.cpp - Ops that rewrite buffer IR -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/ApplyRewrite.h"
#include "hone/TransformOps/HoneOps.h"
#include "hone/Transforms/Allocations.h"

using namespace mlir;
using namespace mlir::hone;

static FailureOr<ArenaStorage> getArenaStorage(PlanMemoryOp op) {
  return parseArenaStorage(op.getStorage().value_or(""), op.getAsArgument(),
                           [&] { return op.emitOpError(); });
}

LogicalResult PlanMemoryOp::verify() { return getArenaStorage(*this); }

DiagnosedSilenceableFailure
PlanMemoryOp::apply(transform::TransformRewriter &,
                    transform::TransformResults &results,
                    transform::TransformState &state) {
  PlanMemoryOptions options;
  options.stackLimit = getStackLimit().value_or(options.stackLimit);
  options.storage = *getArenaStorage(*this);
  options.capacity = getCapacity();
  options.memorySpace = getMemorySpaceAttr();
  return applyRewrite(
      *this, results, state,
      [&](Rewriter &rewriter, const Targets &targets, Report &report,
          SmallVectorImpl<Operation *> &arenas) {
        return planMemory(rewriter, targets, options, report, arenas);
      });
}

DiagnosedSilenceableFailure
PromoteToStackOp::apply(transform::TransformRewriter &,
                        transform::TransformResults &results,
                        transform::TransformState &state) {
  PromoteToStackOptions options{int64_t(getMaxBufferBytes()),
                                int64_t(getMaxFrameBytes())};
  return applyRewrite(
      *this, results, state,
      [&](Rewriter &rewriter, const Targets &targets, Report &report,
          SmallVectorImpl<Operation *> &allocas) {
        return promoteToStack(rewriter, targets, options, report, allocas);
      },
      findBufferScope);
}
