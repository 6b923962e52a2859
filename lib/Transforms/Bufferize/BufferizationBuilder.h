//===- BufferizationBuilder.h - Makes allocations and copies ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_BUFFERIZE_BUFFERIZATIONBUILDER_H
#define HONE_LIB_TRANSFORMS_BUFFERIZE_BUFFERIZATIONBUILDER_H

#include "Analysis/ControlFlow/ModuleCache.h"
#include "Analysis/Tensor/InPlaceAnalysisResult.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "hone/Transforms/Bufferize.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringMap.h"

#include <deque>

namespace mlir::hone {

/// Describes a conflict for the user.
void describe(const Conflict &conflict, Remark &remark);

/// Creates the ops of a bufferization, remembers why each allocation and
/// copy is there, and in the end erases what turned out not to be needed.
class BufferizationBuilder : private HandleTrackingListener {
public:
  BufferizationBuilder(Rewriter &outer, const BufferizeOptions &options);

  /// All edits go through this, at its insertion point.
  Rewriter rewriter;

  const BufferizeOptions &getOptions() const { return options; }

  /// Names the op that is being converted, or the conflict being resolved.
  void setCause(Operation *op) { cause = {op, op, nullptr}; }
  void setCause(const Conflict &conflict) {
    cause = {conflict.write, nullptr, &conflicts.emplace_back(conflict)};
  }

  Value allocate(Location loc, MemRefType type, ValueRange sizes);
  /// A new buffer without gaps that has the shape of `buffer`.
  Value allocateLike(Location loc, Value buffer);
  /// A copy of `buffer` that can be cast to `type`.
  Value copyForLayout(Location loc, Value buffer, BaseMemRefType type,
                      bool withContents = true);
  void copy(Location loc, Value from, Value to);

  /// `buffer` as `type`: a cast if that is always valid, or else a copy.
  Value castOrCopy(Location loc, Value buffer, BaseMemRefType type,
                   bool withContents = true);
  Value getConstant(arith::ConstantOp constant);
  Value toTensor(Location loc, Type type, Value buffer,
                 bool isWritable = false);

  /// The buffer that `buffer` views, as far as views and `setBase` tell.
  Value getBase(Value buffer);
  void setBase(Value buffer, Value base) { bases[buffer] = base; }

  /// Applies the model of `op`, whose tensor operands come from `to_tensor`,
  /// and gives the buffers of its tensor results.
  LogicalResult callBufferize(Operation *op, SmallVectorImpl<Value> &results);

  /// Erases `op` in `finish` if nothing uses it then.
  void eraseIfUnused(Operation *op) { track(op); }

  bool isTracked(Operation *op) const { return positionOf.contains(op); }

  void finish(Report &report, BufferizeResult &result);

private:
  struct Cause {
    std::optional<Conflict::OpSnapshot> site;
    /// Only to compare: the op may be gone.
    const Operation *op = nullptr;
    const Conflict *conflict = nullptr;
    bool isForLayout = false;
  };

  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override;
  void notifyOperationErased(Operation *op) override;
  void notifyOpRemapped(Operation *from, Operation *to) override;
  void notifyValueRemapped(Value from, Value to) override;
  BufferBuilder getBufferBuilder(Location loc) {
    return {rewriter, loc, options.alignment};
  }
  void track(Operation *op);

  void explain(Operation *op, const Cause &opCause, Remark &remark);
  void describeCopySource(Value source, Value destination, Remark &remark);

  Rewriter &outer;
  const BufferizeOptions &options;
  bufferization::BufferizationOptions modelOptions;
  bufferization::BufferizationState modelState;
  Cause cause;
  std::deque<Conflict> conflicts;

  /// The ops to report or to clean up, null once erased.
  SmallVector<std::pair<Operation *, Cause>, 0> tracked;
  DenseMap<Operation *, unsigned> positionOf;
  DenseMap<Value, Value> bases;
  ModuleCacheRef moduleCache;
  SmallVector<memref::GlobalOp> newGlobals;

  /// While a model runs: its op, what became of the results, and the ops with
  /// tensors that it made.
  Operation *opBeingBufferized = nullptr;
  Operation *successor = nullptr;
  SmallVectorImpl<Value> *modelResults = nullptr;
  SmallVector<Operation *> modelWorklist;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_BUFFERIZE_BUFFERIZATIONBUILDER_H
