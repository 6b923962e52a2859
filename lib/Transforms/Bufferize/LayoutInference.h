//===- LayoutInference.h - The types that buffers will have -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_BUFFERIZE_LAYOUTINFERENCE_H
#define HONE_LIB_TRANSFORMS_BUFFERIZE_LAYOUTINFERENCE_H

#include "Analysis/Tensor/MemRefTypes.h"
#include "Analysis/Tensor/ModuleInPlaceAnalysis.h"
#include "hone/Transforms/Bufferize.h"

namespace mlir::hone {

/// Predicts the types that must be fixed before the buffers that reach them
/// exist: those of signatures, and of loop iter_args that change their buffer.
/// A wrong prediction costs a copy.
class LayoutInference {
public:
  LayoutInference(ModuleInPlaceAnalysis &program,
                  const BufferizeOptions &options);

  /// For an iter_arg that does not keep its buffer, or an argument of the
  /// scope.
  BaseMemRefType getNodeType(BufferizationScope &scope, NodeId node) const;
  /// For a function whose signature is converted.
  FunctionType getSignature(BufferizationScope &scope) const {
    return signatures.at(&scope);
  }
  /// For `to_buffer` of a tensor whose definition is not converted.
  BaseMemRefType getMaterializationType(Value tensor) const;

private:
  /// A node, or past the last node, a result of the scope.
  using Key = std::pair<BufferizationScope *, unsigned>;
  struct LatticeNode {
    Key key;
    BaseMemRefType type;
    SmallVector<unsigned, 2> users;
  };

  unsigned getOrCreateNode(Key key);
  /// The type of the node, given those that `read` returns.
  BaseMemRefType evaluate(Key key, function_ref<BaseMemRefType(Key)> read);
  BaseMemRefType evaluateArgument(BufferizationScope &scope, unsigned position,
                                  function_ref<BaseMemRefType(Key)> read);
  BaseMemRefType evaluateResult(BufferizationScope &scope, unsigned position,
                                function_ref<BaseMemRefType(Key)> read);
  BaseMemRefType getUseType(BufferizationScope &scope, UseId use,
                            function_ref<BaseMemRefType(Key)> read);
  BaseMemRefType getBoundaryType(Type tensor, Attribute memorySpace) const;
  bool infersLayouts(BufferizationScope &scope) const;
  void solve();

  ModuleInPlaceAnalysis &program;
  const BufferizeOptions &options;
  bool hasMemorySpaces = false;
  SmallVector<LatticeNode, 0> latticeNodes;
  DenseMap<Key, unsigned> indexOf;

  DenseMap<BufferizationScope *, FunctionType> signatures;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_BUFFERIZE_LAYOUTINFERENCE_H
