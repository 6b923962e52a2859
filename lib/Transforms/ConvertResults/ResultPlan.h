//===- ResultPlan.h - The argument of each result ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_CONVERTRESULTS_RESULTPLAN_H
#define HONE_LIB_TRANSFORMS_CONVERTRESULTS_RESULTPLAN_H

#include "Analysis/Tensor/ResultSizes.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

struct ResultPlan {
  enum Kind : uint8_t {
    /// It stays a result.
    Kept,
    /// It is `argument` as the caller passed it.
    Unchanged,
    /// The function updates `argument` in place.
    Updated,
    /// It overwrites the donated `argument`.
    Donated,
    /// It gets a new argument.
    Destination,
  };

  bool overwritesArgument() const { return kind == Updated || kind == Donated; }

  Kind kind = Kept;
  unsigned argument = 0;
};

struct FunctionPlan {
  func::FuncOp function;
  SmallVector<Operation *> calls;
  SmallVector<ResultPlan> results = {};
};

/// Edits the functions and their calls.
void applyResultPlans(Rewriter &rewriter, MutableArrayRef<FunctionPlan> plans,
                      ResultSizes &sizes, Report &report);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_CONVERTRESULTS_RESULTPLAN_H
