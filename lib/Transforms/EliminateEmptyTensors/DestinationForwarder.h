//===- DestinationForwarder.h -----------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_DESTINATIONFORWARDER_H
#define HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_DESTINATIONFORWARDER_H

#include "Analysis/Subset/BufferSubset.h"
#include "Transforms/EliminateEmptyTensors/MemoryDependences.h"
#include "Transforms/EliminateEmptyTensors/ProducerChain.h"
#include "Transforms/Utils/DefinitionMotion.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::hone::empty_elimination {

/// Lets the chain of each insertion or elementwise op of a scope start from its
/// destination.
class DestinationForwarder {
public:
  DestinationForwarder(EliminationState &state, CalleeDestinations &callees,
                       ArrayRef<Operation *> opsOfScope)
      : state(state), callees(callees), dependences(state, opsOfScope),
        ops(opsOfScope) {}

  void run();

private:
  /// How a destination becomes available at a start.
  struct Plan {
    FailureReason blocker;
    /// The destination, or an earlier version that agrees with it on the slice.
    OpOperand *destination = nullptr;
    std::optional<DefinitionMotion> motion;
  };

  void forwardDestination(Operation *insertion);
  void forwardDestinationToInput(linalg::LinalgOp op);
  bool forwardDestinationToInput(OpOperand &input, OpOperand &init);
  bool isProfitableToDecompose(Operation *concatOrPad);
  bool mayEdit(const ProducerChain &chain,
               const ProducerChain::ChainSuffix &start, Operation *insertion);
  Plan plan(Operation *insertion, const ProducerChain &chain,
            const ProducerChain::ChainSuffix &start);
  FailureReason findReader(OpOperand &destination, const BufferSubset *written,
                           Operation *point,
                           const ProducerChain::ChainSuffix &start,
                           SmallVectorImpl<Value> &lateReads);
  FailureReason planMotion(ValueRange values, Operation *insertionPoint,
                           Plan &plan);
  void resolveSizes(SmallVectorImpl<Value> &values, Operation *insertionPoint);
  void apply(Operation *insertion, ProducerChain &chain,
             const ProducerChain::ChainSuffix &start, Plan &plan);
  void redirect(ProducerChain &chain, const ProducerChain::ChainSuffix &start,
                Value destination);
  Value buildDestination(Operation *insertion, OpOperand &destination);
  MemRefType getLayout(Value tensor);
  const BufferSubset *getSubset(OpOperand &operand);
  void recordFailureReason(Value source, FailureReason blocker);

  EliminationState &state;
  CalleeDestinations &callees;
  MemoryDependences dependences;
  ArrayRef<Operation *> ops;
  /// Chains of insertions that wait their turn, the next one last.
  SmallVector<SmallVector<Operation *>> pending;
  DenseSet<Value> forwardedValues;
  /// The `tensor.empty` ops that serve one chain of insertions alone.
  DenseSet<Value> singleUseEmptyOps;
  DenseMap<Value, BaseMemRefType> layouts;
  BufferSubsetTable subsets;
  DenseMap<Type, const BufferSubset *> fullBuffers;
};

} // namespace mlir::hone::empty_elimination

#endif // HONE_LIB_TRANSFORMS_ELIMINATEEMPTYTENSORS_DESTINATIONFORWARDER_H
