//===- DropDeadLoopCycles.h - Carry less ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_DROPDEADLOOPCYCLES_H
#define HONE_TRANSFORMS_DROPDEADLOOPCYCLES_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

#include <functional>

namespace mlir::hone {

struct DropDeadLoopCyclesOptions {
  /// If set, only carried values of the types that it accepts are dropped.
  std::function<bool(Type)> typeFilter;
  /// Drop the carried values that nothing needs.
  bool dropDeadValues = true;
  /// With `dropDeadValues`, also erase the ops that nothing needs, and the
  /// arguments and results of the private functions of a module.
  bool eraseDeadOps = true;

  /// If set, maps allocations to ops that only write or free them. Those are
  /// needed only if another op needs the allocation.
  const DenseMap<Operation *, SmallVector<Operation *, 2>> *writers = nullptr;
  /// Drop the carried values that always equal another one.
  bool dropDuplicates = true;
  /// Leave ops alone, and drop only arguments of blocks that branches enter.
  bool blocksOnly = false;
  /// Give the report a remark for each carried value that stays.
  bool emitMissedRemarks = true;
};

/// Drops the carried values in `targets` that never change, always equal
/// another, or are not needed. It may rebuild or erase a root that is a loop or
/// a conditional. Always succeeds.
LogicalResult dropDeadLoopCycles(Rewriter &rewriter, const Targets &targets,
                                 const DropDeadLoopCyclesOptions &options,
                                 Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_DROPDEADLOOPCYCLES_H
