//===- BarrierPlanner.h - Where barriers are needed -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_INSERTBARRIERS_BARRIERPLANNER_H
#define HONE_LIB_TRANSFORMS_INSERTBARRIERS_BARRIERPLANNER_H

#include "hone/Transforms/Report.h"

namespace mlir::hone {

/// The ops of `kernel` before which a barrier is needed, each block's in order.
/// Where the block of one is a warp-mapped loop, that loop can be split there.
FailureOr<SmallVector<Operation *>> planBarriers(Operation *kernel,
                                                 Report &report);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_INSERTBARRIERS_BARRIERPLANNER_H
