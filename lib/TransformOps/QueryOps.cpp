//===- QueryOps.cpp - Ops that find where values come from ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/ApplyRewrite.h"
#include "hone/Analysis/AliasQueries.h"
#include "hone/TransformOps/HoneOps.h"

using namespace mlir;
using namespace mlir::hone;
using transform::TransformResults;
using transform::TransformRewriter;
using transform::TransformState;

/// Calls `query` if the preconditions hold and all `values` are of `TypeT`.
template <typename TypeT>
static DiagnosedSilenceableFailure
applyQuery(Operation *op, ArrayRef<Value> values, TransformState &state,
           function_ref<void()> query) {
  auto owners = llvm::map_to_vector(values, bufferization::getOwnerOfValue);
  // A local answer looks at no region, not even that of an argument's function.
  bool isLocal = values.size() <= (isa<CompareAllocationsOp>(op) ? 2 : 1) &&
                 llvm::all_of(values, isAnsweredLocally);
  return applyRewrite(
      op, isLocal ? ArrayRef<Operation *>() : owners, state,
      [&](auto &, auto &, Report &report) {
        for (auto [value, owner] : llvm::zip(values, owners))
          if (!isa<TypeT>(value.getType()))
            return report.emitSilenceableError(
                owner,
                std::is_same_v<TypeT, TensorType>
                    ? "expected a tensor; for a memref, use "
                      "transform.hone.get_buffer_origins"
                    : "expected a memref; for a tensor, use get_definitions "
                      "or bufferize first");
        query();
        return success();
      });
}

DiagnosedSilenceableFailure GetDefinitionsOp::apply(TransformRewriter &,
                                                    TransformResults &results,
                                                    TransformState &state) {
  SmallVector<Value> tensors(state.getPayloadValues(getTensors())), found;
  auto status = applyQuery<TensorType>(
      *this, tensors, state, [&] { found = findDefinitions(tensors); });
  results.setValues(cast<OpResult>(getDefinitions()), found);
  return status;
}

DiagnosedSilenceableFailure GetBufferOriginsOp::apply(TransformRewriter &,
                                                      TransformResults &results,
                                                      TransformState &state) {
  SmallVector<Value> buffers(state.getPayloadValues(getBuffer())), found;
  auto status = applyQuery<BaseMemRefType>(
      *this, buffers, state, [&] { found = findBufferOrigins(buffers); });
  results.setValues(cast<OpResult>(getOrigins()), found);
  return status;
}

DiagnosedSilenceableFailure
CompareAllocationsOp::apply(TransformRewriter &, TransformResults &results,
                            TransformState &state) {
  SmallVector<Value> lhs(state.getPayloadValues(getLhs()));
  SmallVector<Value> rhs(state.getPayloadValues(getRhs()));
  if (lhs.size() == 1)
    lhs.resize(rhs.size(), Value(lhs[0]));
  else if (rhs.size() == 1)
    rhs.resize(lhs.size(), Value(rhs[0]));
  if (lhs.size() != rhs.size())
    return emitSilenceableError()
           << "expected as many values in both handles, or one in either, got "
           << lhs.size() << " and " << rhs.size();
  SmallVector<Attribute> names;
  auto status = applyQuery<BaseMemRefType>(
      *this, llvm::to_vector(llvm::concat<Value>(lhs, rhs)), state, [&] {
        for (AliasResult result : compareAllocations(lhs, rhs))
          names.push_back(StringAttr::get(getContext(), result.isMust() ? "same"
                                                        : result.isNo()
                                                            ? "different"
                                                            : "unknown"));
      });
  results.setParams(cast<OpResult>(getResult()), names);
  return status;
}
