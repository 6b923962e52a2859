//===- TensorOps.cpp - Rewrites of tensor IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/ApplyRewrite.h"
#include "hone/TransformOps/HoneOps.h"
#include "hone/Transforms/Bufferize.h"
#include "hone/Transforms/ConvertResults.h"
#include "hone/Transforms/MoveDefinitions.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::hone;

LogicalResult BufferizeOp::verify() {
  if (getMemcpyOp() != "memref.copy" && getMemcpyOp() != "linalg.copy")
    return emitOpError(
        "expects memcpy_op to be \"memref.copy\" or \"linalg.copy\"");
  if (getAlignment() &&
      (!llvm::isPowerOf2_64(getAlignment()) || getAlignment() > UINT32_MAX))
    return emitOpError(
        "expects alignment to be 0 or a power of two below 2^32");
  return success();
}

DiagnosedSilenceableFailure
BufferizeOp::apply(transform::TransformRewriter &,
                   transform::TransformResults &results,
                   transform::TransformState &state) {
  BufferizeOptions options;
  options.layout = getFunctionBoundaryTypeConversion();
  options.bufferizeFunctionBoundaries = getBufferizeFunctionBoundaries();
  options.allowUnknownOps = getAllowUnknownOps();
  options.testAnalysisOnly = getTestAnalysisOnly();
  options.useLinalgCopy = getMemcpyOp() == "linalg.copy";
  options.alignment = getAlignment();
  options.defaultMemorySpace = getDefaultMemorySpaceAttr();
  options.useEncodingForMemorySpace = getUseEncodingForMemorySpace();
  BufferizeResult created;
  DiagnosedSilenceableFailure status = applyRewrite(
      *this, results, state,
      [&](Rewriter &rewriter, const Targets &targets, Report &report) {
        return bufferize(rewriter, targets, options, report, created);
      },
      getRootAsScope);
  results.set(cast<OpResult>(getAllocs()), created.allocs);
  results.set(cast<OpResult>(getCopies()), created.copies);
  return status;
}

DiagnosedSilenceableFailure
MoveDefinitionsOp::apply(transform::TransformRewriter &,
                         transform::TransformResults &results,
                         transform::TransformState &state) {
  SmallVector<Value> values =
      llvm::to_vector(state.getPayloadValues(getValues()));
  if (values.empty())
    return DiagnosedSilenceableFailure::success();
  SetVector<Operation *> points(llvm::from_range,
                                state.getPayloadOps(getPoint()));
  if (points.size() != 1)
    return emitSilenceableError()
           << "expected exactly one op to move the definitions before, got "
           << points.size();
  return applyRewrite(
      *this, points.getArrayRef(), state,
      [&](Rewriter &rewriter, const Targets &, Report &report) {
        return moveDefinitions(rewriter, values, points.front(), report);
      },
      getRootAsScope);
}

DiagnosedSilenceableFailure
ConvertResultsToArgumentsOp::apply(transform::TransformRewriter &,
                                   transform::TransformResults &results,
                                   transform::TransformState &state) {
  ConvertResultsOptions options{
      extractFromIntegerArrayAttr<int64_t>(getDonatedArguments()),
      getEntryPointsOnly()};
  return applyRewrite(
      *this, results, state,
      [&](Rewriter &rewriter, const Targets &targets, Report &report) {
        return convertResultsToArguments(rewriter, targets, options, report);
      },
      getRootAsScope);
}
