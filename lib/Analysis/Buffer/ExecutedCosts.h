//===- ExecutedCosts.h - Metrics that count executions ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_EXECUTEDCOSTS_H
#define HONE_LIB_ANALYSIS_BUFFER_EXECUTEDCOSTS_H

#include "hone/Analysis/Metrics.h"

namespace mlir::hone {

inline bool countsExecutions(Figure metric) {
  return metric >= Figure::CopiedBytes;
}

/// Measures one execution of each target, with its callees. A module stands for
/// its functions that it does not call itself.
Measurement measureExecutions(Figure metric, const Targets &targets,
                              std::optional<Attribute> memorySpace);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_EXECUTEDCOSTS_H
