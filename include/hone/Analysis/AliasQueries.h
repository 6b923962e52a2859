//===- AliasQueries.h - Where values come from ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_ANALYSIS_ALIASQUERIES_H
#define HONE_ANALYSIS_ALIASQUERIES_H

#include "mlir/Analysis/AliasAnalysis.h"

// Each query analyses each function of its values once.

namespace mlir::hone {

/// The values that give `tensors` their contents: arguments, and the results of
/// ops that write or that are unknown.
SmallVector<Value> findDefinitions(ArrayRef<Value> tensors);

/// The allocations, arguments, globals and unknown values that `buffers` may be
/// views of.
SmallVector<Value> findBufferOrigins(ArrayRef<Value> buffers);

/// For each index, whether `lhs` and `rhs` are views of one allocation.
SmallVector<AliasResult> compareAllocations(ArrayRef<Value> lhs,
                                            ArrayRef<Value> rhs);

/// Whether a query about `value` needs no analysis of its function.
bool isAnsweredLocally(Value value);

} // namespace mlir::hone

#endif // HONE_ANALYSIS_ALIASQUERIES_H
