//===- Devices.h - Rewrites of GPU kernels ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_DEVICES_H
#define HONE_TRANSFORMS_DEVICES_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

// A kernel is an outermost block-mapped `scf.forall`, `gpu.launch` or
// `gpu.func`. These rewrites apply to the kernels in `targets`.

namespace mlir::hone {

/// Moves each allocation of a kernel to private or workgroup memory.
LogicalResult assignMemorySpaces(Rewriter &rewriter, const Targets &targets,
                                 Report &report);

/// Rejects a kernel that allocates on the heap, or allocates workgroup memory
/// at run time. Edits nothing.
LogicalResult checkKernelAllocations(Rewriter &rewriter, const Targets &targets,
                                     Report &report);

struct DistributeToThreadsOptions {
  /// The threads of a block. By default, as many as the kernel's largest mapped
  /// loop has.
  std::optional<int64_t> threadCount;
  int64_t warpSize = 32;
};

/// Divides the writes to shared memory that all threads of a block or warp
/// would repeat among those threads. `loops` receives the new mapped loops.
LogicalResult distributeToThreads(Rewriter &rewriter, const Targets &targets,
                                  const DistributeToThreadsOptions &options,
                                  Report &report,
                                  SmallVectorImpl<Operation *> &loops);

/// Orders the conflicting accesses of different threads of a block. `barriers`
/// receives the new `gpu.barrier` ops.
LogicalResult insertBarriers(Rewriter &rewriter, const Targets &targets,
                             Report &report,
                             SmallVectorImpl<Operation *> &barriers);

/// Marks the arguments of the public functions in `targets` that the ABI says
/// are distinct, which bufferization would lose. Always succeeds.
LogicalResult markDistinctArguments(Rewriter &rewriter, const Targets &targets,
                                    Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_DEVICES_H
