//===- Mapping.h - The mapped loops of any kernel ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_DEVICE_MAPPING_H
#define HONE_LIB_ANALYSIS_DEVICE_MAPPING_H

// Once MLIR maps a kernel, each thread of a block runs all ops outside the
// mapped loops, and at most one iteration of each such loop.

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlir::hone {

enum class MappingLevel {
  None,
  Block,
  /// A warp or a warpgroup.
  Warp,
  /// A thread or a lane.
  Thread,
};

MappingLevel getMappingLevel(Operation *op);

/// Whether `op` is a loop whose iterations run in different threads of a block.
inline bool isMappedWithinBlock(Operation *op) {
  return getMappingLevel(op) >= MappingLevel::Warp;
}

/// The innermost such loop around `op`, or null.
scf::ForallOp getEnclosingMappedLoop(Operation *op);

/// Whether `op` contains such a loop.
bool hasMappedLoops(Operation *op);

/// The threads that run each iteration of the mapped `loop`.
int64_t getThreadsPerIteration(scf::ForallOp loop, int64_t warpSize);

/// None if a bound of `loop` is dynamic, or the loop is not normalized.
std::optional<int64_t> getIterationCount(scf::ForallOp loop);

/// The threads of a block in the dimensions x, y and z, if `kernel` states
/// them.
std::optional<std::array<int64_t, 3>> getBlockSize(Operation *kernel);

/// Whether the op `op` on buffers has a parallel dimension that threads can
/// divide by slicing its operands.
bool isDistributable(Operation *op);
/// Those dimensions of the linalg op `op`, in the order of its first init.
SmallVector<unsigned> getDistributableDims(Operation *op);

/// These also accept the numbers that NVVM and ROCDL give the two spaces.
bool isInWorkgroupMemory(Value buffer);
bool isInPrivateMemory(Value buffer);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_DEVICE_MAPPING_H
