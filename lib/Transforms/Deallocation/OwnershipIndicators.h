//===- OwnershipIndicators.h - Flags beside phi buffers ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_DEALLOCATION_OWNERSHIPINDICATORS_H
#define HONE_LIB_TRANSFORMS_DEALLOCATION_OWNERSHIPINDICATORS_H

#include "Analysis/Buffer/BufferOrigins.h"
#include "hone/Transforms/Rewriter.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::hone {

/// Adds block arguments and results, `i1` flags or addresses, beside phi
/// buffers. The ops stay as they are until `commit`, so that analyses stay
/// valid and each op is rebuilt once.
class OwnershipIndicators {
public:
  OwnershipIndicators(Rewriter &rewriter, Operation *scope)
      : rewriter(rewriter), scope(scope) {}

  /// One flag on all the edges that lead to a phi.
  using IndicatorId = unsigned;

  /// The indicator beside `phi` for `predicateId`. A loop's argument and its
  /// result receive the same operands, so they share one.
  IndicatorId getIndicator(Value phi, int64_t predicateId, Type type);

  /// Stands for the flag in `indicator`, where `phi` is defined.
  Value getFlag(IndicatorId indicator, Value phi);

  /// Passes `flag` along with `input`. Edges that are given none pass false.
  void setInput(IndicatorId indicator, const BufferOrigins::Input &input,
                OpFoldResult flag);

  void commit();

  /// The position of `phi` among the phis of its block or op, which is the
  /// same for a loop's argument and its result.
  static unsigned getPosition(Value phi);

private:
  struct Flag {
    /// By the branch edge or the op that passes the flag.
    DenseMap<void *, OpFoldResult> inputs;
    Type type;
    Value argument, result;
    /// For `scf.while`, whether the flag enters the first region.
    bool isInit = true;
  };

  Value getInput(const Flag &flag, void *predecessor);
  void addArgument(Block *block, const Flag &flag);
  void addOperands(Operation *op, const Flag &flag);
  void addResults(Operation *op, ArrayRef<IndicatorId> indicators);

  Rewriter &rewriter;
  Operation *scope;
  SmallVector<Flag, 0> flags;
  DenseMap<std::tuple<void *, unsigned, int64_t>, IndicatorId> indicatorOf;
  llvm::MapVector<Block *, SmallVector<IndicatorId, 1>> blockIndicators;
  llvm::MapVector<Operation *, SmallVector<IndicatorId, 1>> opIndicators;
  /// Its arguments stand for the flags until they exist.
  Block placeholders;
  SmallVector<std::pair<Value, Value>> replacements;
  std::array<Value, 2> constants;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_DEALLOCATION_OWNERSHIPINDICATORS_H
