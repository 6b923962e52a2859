//===- TensorUseDefGraph.h - How tensors are defined and used ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_TENSOR_TENSORUSEDEFGRAPH_H
#define HONE_LIB_ANALYSIS_TENSOR_TENSORUSEDEFGRAPH_H

#include "Analysis/ControlFlow/ProgramOrder.h"
#include "Analysis/Tensor/MemRefAliasSets.h"
#include "Support/TypedIndex.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::hone {

using NodeId = TypedIndex<struct TensorNodeTag>;
using UseId = TypedIndex<struct TensorUseTag>;
using EdgeId = TypedIndex<struct TensorEdgeTag>;

/// What a function, or an op seen as a function of the tensors that it
/// captures, does to its buffers.
struct TensorFunctionSummary {
  struct Argument {
    bool isRead = false, isWritten = false;
  };
  struct Result {
    /// The argument whose very buffer is returned.
    std::optional<unsigned> equivalentArgument;
    /// Arguments, and earlier results, that it may overlap. Sorted.
    SmallVector<unsigned, 1> arguments, results;
    bool isWritable = true;
    /// It may overlap any argument and result, which the lists then omit.
    bool isSaturated = false;
  };
  SmallVector<Argument> arguments;
  SmallVector<Result> results;
};

/// The summary of the callee if the call is to take buffers; else null.
using SummaryFn = function_ref<const TensorFunctionSummary *(func::CallOp)>;

/// How an op takes part in bufferization.
enum class TensorOpKind : uint8_t {
  /// It has no tensors.
  None,
  /// It only passes tensors on, and can pass buffers as well.
  ControlFlow,
  /// It implements BufferizableOpInterface.
  Bufferizable,
  /// A call whose callee takes buffers.
  Call,
  /// The root function, or one of its returns.
  FunctionBoundary,
  /// It keeps its tensors: it reads its operands, and its results are read-only
  /// and may alias them.
  Unknown,
};

/// The tensors of a function or of one op, with their uses in program order,
/// the ways in which they may come to share buffers, and which uses need the
/// contents. It knows nothing of in-place decisions.
class TensorUseDefGraph {
public:
  static constexpr NodeId kNoNode = ~0u;
  static constexpr UseId kNoUse = ~0u;

  struct Use {
    /// Null where the root's result, or a shared output, leaves its op.
    OpOperand *operand;
    NodeId node;
    ProgramIndex point;
    /// The op looks at the contents, rather than passing them on.
    bool reads = false;
    /// The op writes to the buffer that it gets.
    bool writes = false;
    /// The contents that the op does not overwrite go on to `aliases`.
    bool forwardsContents = false;
    /// The buffer goes where the graph cannot follow it.
    bool mustBeOutOfPlace = false;
    /// The buffer may be accessed at any later time, so no other tensor may
    /// have it.
    bool escapes = false;
    /// The contents matter.
    bool isContentLive = false;
    /// Until when the op, or the loop that it enters, occupies the buffer.
    ProgramIndex activeUntil = 0;
    /// The range of edges that leave this use.
    unsigned firstEdge = 0, numEdges = 0;
  };

  /// The value of node `to` may live in the buffer that use `from` forwards.
  struct Edge {
    enum Relation : uint8_t { Same, Slice, Reshape, Unknown };
    UseId from;
    NodeId to;
    Relation relation;
  };

  struct Node {
    /// A tensor, or the result of `to_buffer`.
    Value value;
    /// Unlike the type of `value`, this outlives the rewrite.
    Type type;
    ProgramIndex definition = 0;
    /// After this, no use can follow.
    ProgramIndex end = 0;
    /// After this, no write can conflict with a use. A yield is such a use, but
    /// keeps its buffer until the result.
    ProgramIndex lastUse = 0;
    /// The start of the outermost loop that carries the buffer to a next
    /// iteration.
    ProgramIndex carryingLoopStart = ~0u;
    /// The contents are arbitrary.
    bool isUndefined = false;
    /// All elements are one known scalar.
    bool isSplat = false;
    /// A block argument that gets a new value on each iteration of a loop.
    bool isLoopCarried = false;
    /// In program order.
    SmallVector<UseId, 2> uses, liveUses;
    SmallVector<EdgeId, 1> incoming;
  };

  TensorUseDefGraph(const ProgramOrder &order, SummaryFn getSummary,
                    const bufferization::AnalysisState &analysisState,
                    TransitiveEffects &effects);

  /// Whether the program order of a tensor graph must hold `op`.
  static bool shouldNumberOp(Operation *op);

  /// Whether `value`, defined in the program order, has a node.
  static bool isNode(Value value);

  bool hasToBufferOps() const { return !toBufferNodes.empty(); }

  const ProgramOrder &order;
  const bufferization::AnalysisState &analysisState;
  IndexedVector<NodeId, Node> nodes;
  /// In program order.
  IndexedVector<UseId, Use> uses;
  IndexedVector<EdgeId, Edge> edges;
  /// By program index.
  SmallVector<TensorOpKind, 0> kinds;
  /// The root function's arguments, or the tensors that the root op captures.
  /// `kNoNode` stands for an argument that is no tensor.
  SmallVector<NodeId> arguments;
  /// Present if tensors live in memrefs that ops outside the graph can access.
  std::optional<MemRefAliasSets> memrefs;

  NodeId getNode(Value value) const { return nodeOf.at(value); }
  /// A value in an unreachable block has no node.
  std::optional<NodeId> findNode(Value value) const {
    auto found = nodeOf.find(value);
    return found == nodeOf.end() ? std::nullopt : std::optional(found->second);
  }
  auto getUsesAt(ProgramIndex point) const {
    return llvm::seq(firstUse[point], firstUse[point + 1]);
  }
  ArrayRef<Edge> getEdges(const Use &use) const {
    return ArrayRef<Edge>(edges).slice(use.firstEdge, use.numEdges);
  }
  bool isBackEdge(const Edge &edge) const {
    return uses[edge.from].point >= nodes[edge.to].definition;
  }

private:
  NodeId getOrAddNode(Value value);
  void define(ValueRange values, ProgramIndex point);
  Use &addUse(OpOperand *operand, NodeId node, ProgramIndex point);
  void addEdge(Value to, Edge::Relation relation);
  void addOp(ProgramIndex point, SummaryFn getSummary);
  void addBufferizableUse(Use &use);
  void addOpaqueEdges(OpOperand &operand);
  /// `aliases` are the positions of the results that the operand may be.
  void addCallUse(Use &use, const TensorFunctionSummary &callee,
                  ArrayRef<unsigned> aliases);
  void addControlFlowUse(Use &use);
  void collectFlowEdges(Operation *op);
  void extendAsynchronousUses(ProgramIndex point);
  void addSharedOutputUses(Operation *forall, ProgramIndex end);
  void computeLiveRanges();
  void computeLiveUses();
  void computeLoopCarriedNodes();

  DenseMap<Value, NodeId> nodeOf;
  SmallVector<unsigned, 0> firstUse;
  /// For a saturated result of a call, the one that has the edges.
  DenseMap<Value, Value> firstSaturatedResult;
  /// Where the operands of control-flow ops and their terminators go.
  DenseMap<OpOperand *, SmallVector<Value, 2>> flow;
  /// The results of `to_buffer`, by their set of memrefs.
  DenseMap<const MemRefAliasSets::Set *, SmallVector<NodeId, 1>> toBufferNodes;
};

/// The memref of a `to_tensor`. Null for any other op, and for the buffer types
/// of other dialects.
TypedValue<BaseMemRefType> getViewedMemRef(Operation *op);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_TENSOR_TENSORUSEDEFGRAPH_H
