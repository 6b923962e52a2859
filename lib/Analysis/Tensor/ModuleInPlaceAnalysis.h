//===- ModuleInPlaceAnalysis.h - In-place plans across calls ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_MODULEINPLACEANALYSIS_H
#define HONE_LIB_ANALYSIS_TENSOR_MODULEINPLACEANALYSIS_H

#include "Analysis/ControlFlow/IncrementalDominanceInfo.h"
#include "Analysis/Tensor/InPlaceAnalysisResult.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::hone {

/// A function or a single op that is bufferized as a whole.
struct BufferizationScope {
  explicit BufferizationScope(Operation *root, bool convertsSignature = false)
      : root(root), convertsSignature(convertsSignature) {}

  Operation *root;
  /// The root is a function that is to take and return buffers.
  bool convertsSignature;
  /// The calls of such a function that have tensors.
  SmallVector<std::pair<BufferizationScope *, ProgramIndex>> callers;

  /// Absent for a declaration, of which `plan` has only the summary.
  std::optional<ProgramOrder> order;
  std::optional<TensorUseDefGraph> graph;
  InPlaceAnalysisResult plan;
};

/// Plans scopes callees first, and to a fixed point over recursion.
class ModuleInPlaceAnalysis {
public:
  explicit ModuleInPlaceAnalysis(
      const bufferization::BufferizationOptions &options)
      : analysisState(options) {}

  void addScope(Operation *root, bool convertsSignature);
  auto getScopes() { return llvm::make_pointee_range(scopes); }

  bool convertsSignature(Operation *op) const {
    auto found = indexOf.find(op);
    return found != indexOf.end() && scopes[found->second]->convertsSignature;
  }
  /// Plans all scopes, for the IR as it is now.
  void compute();

  /// The scope of the function that `user` names, if its signature is
  /// converted.
  BufferizationScope *lookupCallee(Operation *user, FlatSymbolRefAttr name);
  BufferizationScope *lookupCallee(func::CallOp call) {
    return lookupCallee(call, call.getCalleeAttr());
  }

private:
  InPlaceAnalysisResult plan(BufferizationScope &scope,
                             IncrementalDominanceInfo &order);

  bufferization::AnalysisState analysisState;
  SmallVector<std::unique_ptr<BufferizationScope>> scopes;
  DenseMap<Operation *, unsigned> indexOf;
  TransitiveEffects effects;
};

/// The value of a function argument's `bufferization.writable`, if it has one.
std::optional<bool> getWritableAttr(Value argument);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_MODULEINPLACEANALYSIS_H
