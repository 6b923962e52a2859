//===- BufferizationRewriter.h - Carries out an in-place plan ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_BUFFERIZE_BUFFERIZATIONREWRITER_H
#define HONE_LIB_TRANSFORMS_BUFFERIZE_BUFFERIZATIONREWRITER_H

#include "Transforms/Bufferize/BufferizationBuilder.h"
#include "Transforms/Bufferize/LayoutInference.h"

namespace mlir::hone {

/// Converts the ops of one scope in program order. Control flow keeps its ops,
/// and only changes types. Ops on tensors are replaced; the old ones stay until
/// the end, so that no tensor needs a stub meanwhile.
class BufferizationRewriter {
public:
  BufferizationRewriter(BufferizationScope &scope,
                        ModuleInPlaceAnalysis &program,
                        const LayoutInference &layouts,
                        BufferizationBuilder &builder);

  LogicalResult run();

  /// The ops that may now carry buffers that never change.
  ArrayRef<Operation *> getOwners() const { return ownerOps; }
  /// Whether some of them carry dead tensors, which must go.
  bool leavesSharedOutputs() const { return hasSharedOutputs; }

private:
  // BufferizationRewriter.cpp: the traversal, and materializations.
  void materializeInputs();
  void materializeToBuffer(NodeId node, Value tensor, bool isConsumed);
  void materializeResults(ArrayRef<SmallVector<OpOperand *>> outsideUses);
  void prepareUses(ProgramIndex point);
  Value makeContiguous(Location loc, Value buffer);
  void defineArguments(ProgramIndex point);
  void setBuffer(NodeId node, Value buffer);
  Value cloneBuffer(NodeId node, Value buffer, bool withContents, Location loc);
  void materializeTensorOperands(ProgramIndex point, Operation *before);
  bool isCopyRedundant(UseId source, Value destination);
  void createCopyIfNeeded(UseId source, Value destination,
                          function_ref<Value()> getView = nullptr);

  // ConvertOps.cpp: ops that compute.
  LogicalResult convertViaInterface(ProgramIndex point);
  bool convertDirectly(ProgramIndex point, SmallVectorImpl<Value> &results);
  bool isRematerializedByAllUsers(Operation *op);
  Value convertConcat(ProgramIndex point);
  void convertCall(ProgramIndex point);
  void convertReturn(ProgramIndex point);
  Operation *rebuild(ProgramIndex point, TypeRange resultTypes);

  // ConvertControlFlow.cpp: ops that pass tensors on.
  void convertPhi(NodeId node);
  void convertBackEdges(ProgramIndex point);
  void setBufferOperand(UseId use, BaseMemRefType type);

  BufferizationScope &scope;
  const TensorUseDefGraph &graph;
  const ProgramOrder &order;
  const InPlaceAnalysisResult &plan;
  ModuleInPlaceAnalysis &program;
  const LayoutInference &layouts;
  BufferizationBuilder &builder;
  Rewriter &rewriter;

  /// The buffer of each node, and the one that each use gets.
  IndexedVector<NodeId, Value> buffers;
  IndexedVector<UseId, Value> useBuffers;
  /// The ops whose buffers a schedule asked for, by program index.
  BitVector promotions;
  /// The buffer of each iter_arg as the loop carries it, before any copy at the
  /// definition.
  DenseMap<NodeId, Value> carriedBuffers;
  /// The scalar of each splat node.
  DenseMap<NodeId, OpFoldResult> elements;
  SmallVector<Operation *, 0> replaced;
  /// `to_buffer` of the block arguments of ops that a model converts later.
  SmallVector<Operation *> pendingToBufferOps;
  SmallVector<Operation *> ownerOps;
  bool hasSharedOutputs = false;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_BUFFERIZE_BUFFERIZATIONREWRITER_H
