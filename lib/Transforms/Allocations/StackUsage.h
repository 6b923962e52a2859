//===- StackUsage.h - Stack bytes along call chains -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_ALLOCATIONS_STACKUSAGE_H
#define HONE_LIB_TRANSFORMS_ALLOCATIONS_STACKUSAGE_H

#include "Support/GraphAlgorithms.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::hone {

/// The static stack allocations on the call chains through some functions.
class StackUsage {
public:
  explicit StackUsage(ArrayRef<Operation *> targetFunctions);

  /// Gets the bytes of the deepest chain through a function, and returns those
  /// that it adds to the frame. LLVM may inline the callees of a recursive
  /// function, so `isInRecursion` also holds for those.
  using VisitFn = function_ref<int64_t(Operation *function, bool isInRecursion,
                                       int64_t usedBytes)>;
  void forEachFunctionBottomUp(VisitFn visit);

private:
  struct Frame {
    int64_t ownBytes = 0, callerBytes = 0;
    bool isInRecursion = false;
  };

  llvm::MapVector<Operation *, Frame> frames;
  FunctionGraph graph;
  SmallVector<unsigned> bottomUpOrder;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_ALLOCATIONS_STACKUSAGE_H
