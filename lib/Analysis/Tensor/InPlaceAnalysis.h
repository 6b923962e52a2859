//===- InPlaceAnalysis.h ----------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_INPLACEANALYSIS_H
#define HONE_LIB_ANALYSIS_TENSOR_INPLACEANALYSIS_H

#include "Analysis/Tensor/InPlaceAnalysisResult.h"
#include "Analysis/Tensor/VirtualBuffers.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::hone {

/// Visits the steps of a program order in order. Each tensor gets its subset
/// where it is defined. A write is in place if no tensor that overlaps it is
/// needed afterwards. A loop's body is planned as if its iter_args owned their
/// buffers; at the loop's end, copies make that true for the iter_args that
/// were written.
class InPlaceAnalysis {
public:
  InPlaceAnalysis(const TensorUseDefGraph &graph,
                  const InPlaceOptions &options);

  InPlaceAnalysisResult run() &&;

private:
  using Edge = TensorUseDefGraph::Edge;
  using Node = TensorUseDefGraph::Node;
  using Use = TensorUseDefGraph::Use;
  using VirtualBuffer = VirtualBuffers::VirtualBuffer;

  /// A write, as the search for conflicts sees it.
  struct Write {
    /// The use that writes, or `kNoNode` for a write to a memref.
    UseId use;
    ProgramIndex point;
    const BufferSubset *subset;
    /// A use that reads at the same time and is known not to matter.
    UseId ignoredUse = TensorUseDefGraph::kNoUse;
  };

  /// The uses that need what a write would overwrite.
  struct ConflictingReads {
    SmallVector<UseId> uses;
    /// Set if the write cannot be in place whatever happens to `uses`.
    std::optional<Conflict> conflict;
  };

  // InPlaceAnalysis.cpp: the traversal, and the subsets of definitions.
  void visitUses(ProgramIndex point);
  void define(ValueRange values, ProgramIndex point);
  bool defineMustAlias(NodeId node);
  void defineMayAlias(ArrayRef<NodeId> nodes, ProgramIndex point);
  void setSubset(NodeId node, const BufferSubset *subset);
  const BufferSubset *getSubset(NodeId node);
  const BufferSubset *getSubset(const Edge &edge);
  const BufferSubset *getAccessedSubset(const BufferSubset *subset,
                                        OpOperand &operand);
  Operation *getReadOnlyCause(NodeId node);
  Operation *getOwner(UseId use) const;
  void summarize();

  // ConflictDetection.cpp: conflicts, and their cheapest resolution.
  bool markIfRedundant(UseId source, const BufferSubset *destination);
  void analyzeWrite(UseId use);
  std::optional<Conflict> findBufferConflict(UseId use);
  ConflictingReads findConflictingReads(const Write &write, bool findAll);
  void findConflictingReadsOf(NodeId node, const Write &write,
                              const BufferSubset *subset, bool findAll,
                              ConflictingReads &reads);
  /// The live uses of `node` from `from` on that may need `written`, in order.
  /// `storage` may hold them.
  ArrayRef<UseId> getCandidateReads(NodeId node, const BufferSubset *written,
                                    ProgramIndex from,
                                    SmallVectorImpl<UseId> &storage);
  NodeId skipInsertions(NodeId node, const BufferSubset *subset,
                        const BufferSubset *written);
  bool isInsertedByThread(NodeId sharedOutput, const BufferSubset *subset);
  bool mayExecuteAfter(UseId use, const Write &write);
  bool readsWrittenSubset(UseId use, const BufferSubset *subset,
                          const BufferSubset *written);
  bool tryCopyAtDefinition(ArrayRef<UseId> reads, UseId write, bool ignoreCost);
  void recordReadHoistCandidate(ArrayRef<UseId> reads, ProgramIndex point);
  void markOutOfPlace(UseId use, Conflict conflict);

  // IterArgAnalysis.cpp: the iter_args of loops.
  void defineIterArg(NodeId node);
  void finalizeLoop(const ProgramOrder::Loop &loop, ArrayRef<NodeId> iterArgs);
  llvm::BitVector resolveIterArgConflicts(const ProgramOrder::Loop &loop,
                                          ArrayRef<NodeId> iterArgs);
  void computeIterArgAliases(const ProgramOrder::Loop &loop,
                             ArrayRef<NodeId> iterArgs,
                             const llvm::BitVector &isWritten);
  SmallVector<UseId, 2> getIncomingUses(NodeId carried, bool overBackEdges);
  const BufferSubset *resolveIterArg(const BufferSubset *subset);

  // MemRefClobbering.cpp: tensors that live in memrefs.
  void defineMemRefBackedTensor(NodeId node);
  bool isDead(const BufferSubset *subset);
  void isolateEscapingUse(UseId use);
  void visitMemoryWrites(ProgramIndex point);
  void copyClobberedViews(SmallVectorImpl<NodeId> &nodes, Write write);

  // GlobalAccesses.cpp: tensors that live in an `ml_program.global`.
  void findOverwrittenLoads();
  bool isImmutableGlobalLoad(Operation *op);
  /// Returns whether `node` is a loaded global.
  bool defineLoadedGlobal(NodeId node);
  void visitGlobalWrites(ProgramIndex point);

  const TensorUseDefGraph &graph;
  const ProgramOrder &order;
  const InPlaceOptions &options;

  InPlaceAnalysisResult plan;
  BufferSubsetTable subsets;
  VirtualBuffers buffers{subsets};

  /// The subset of each node, and the subset that each visited use forwards.
  IndexedVector<NodeId, const BufferSubset *> nodeSubsets;
  IndexedVector<UseId, const BufferSubset *> useSubsets;
  /// The whole virtual buffer of each iter_arg, argument and exposed tensor, by
  /// node.
  DenseMap<NodeId, const BufferSubset *> baseSubsets;
  /// Where the virtual buffer of an iter_arg turned out to be, for the whole
  /// loop.
  DenseMap<const BufferSubset *, const BufferSubset *> resolvedIterArgs;
  /// The iter_args of the loops that have not ended, innermost last.
  SmallVector<NodeId> openIterArgs;
  /// Tensors that view memrefs: by set, and those that any write may change.
  DenseMap<const MemRefAliasSets::Set *, SmallVector<NodeId, 1>> viewsOfSet;
  SmallVector<NodeId> viewsOfSharedMemory;
  /// Loaded tensors by the name of their global, in order.
  llvm::MapVector<Attribute, SmallVector<NodeId, 1>> viewsOfGlobal;
  /// The loads whose global is next accessed by a store in the same block.
  DenseSet<Operation *> overwrittenLoads;
  /// The live uses of each node that has many, by what they access, as long as
  /// it stays at that subset.
  DenseMap<std::pair<NodeId, const BufferSubset *>, SubsetIndex> readsOfNode;
  /// By shared output, the parts that a thread inserts.
  DenseMap<NodeId, SubsetIndex> threadInsertions;
  /// A sequence of insertions, each the only reader of the one before.
  struct InsertionChain {
    /// The destination of each insertion, and then the last result.
    SmallVector<NodeId> nodes;
    SubsetIndex insertions;
  };
  std::deque<InsertionChain> chains;
  /// For a destination at a subset, its chain and its position there.
  DenseMap<std::pair<NodeId, const BufferSubset *>,
           std::pair<InsertionChain *, unsigned>>
      chainOfNode;
  /// The comparisons that are left. Each write adds some.
  int64_t remainingQueries = 1 << 22;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_INPLACEANALYSIS_H
