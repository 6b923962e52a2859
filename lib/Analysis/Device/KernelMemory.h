//===- KernelMemory.h - The memory behind memrefs ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_DEVICE_KERNELMEMORY_H
#define HONE_LIB_ANALYSIS_DEVICE_KERNELMEMORY_H

#include "Analysis/Buffer/MemRefAccesses.h"
#include "Analysis/ControlFlow/ValueFlow.h"

#include <map>

namespace mlir::hone {

/// Tells which memory each memref of one kernel may refer to, and which threads
/// can see it. It describes the IR as it was when it was built.
class KernelMemory {
public:
  explicit KernelMemory(Operation *kernel);

  Operation *getKernel() const { return kernel; }
  /// Whether the kernel has warp- or thread-mapped loops, or is a loop itself.
  /// It then means what it does when its loops run in sequence.
  bool usesMappedLoops() const { return isMapped; }

  /// Whether each thread has its own instance of all that `memref` may refer
  /// to.
  bool isPrivate(Value memref);
  /// Whether `memref` may refer to workgroup memory.
  bool mayBeWorkgroup(Value memref);
  bool mayOverlap(Value lhs, Value rhs);
  /// Whether two iter_args of one loop are disjoint in each iteration, because
  /// the loop only permutes disjoint buffers among its iter_args.
  bool areRotatingBuffers(BlockArgument lhs, BlockArgument rhs);

private:
  /// Bytes of one allocation, global or argument.
  struct Extent {
    Value root;
    int64_t begin = 0, end = INT64_MAX;
  };

  ArrayRef<Extent> getExtents(Value memref);
  bool isPrivateRoot(Value root) const;
  bool isDefinedInKernel(Value root) const;
  /// What identifies the memory of `root`, if no other root refers to it.
  const void *getIdentity(Value root) const;
  bool mayOverlap(const Extent &lhs, const Extent &rhs);

  Operation *kernel;
  bool isMapped;
  ValueFlow flow;
  MemRefAccesses outerAccesses;
  std::map<void *, SmallVector<Extent, 1>> extents;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_DEVICE_KERNELMEMORY_H
