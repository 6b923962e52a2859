//===- SizeBound.h - The most bytes of an allocation ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_SIZEBOUND_H
#define HONE_LIB_ANALYSIS_BUFFER_SIZEBOUND_H

#include "mlir/IR/Operation.h"

#include <optional>

namespace mlir::hone {

/// The most bytes that a buffer whose size varies can take: a product.
struct SizeBound {
  int64_t bytes;
  SmallVector<Value, 2> sizes;
};

/// Bounds each size of `allocation` that `isKnown` rejects by a constant.
std::optional<SizeBound> computeSizeBound(Operation *allocation,
                                          function_ref<bool(Value)> isKnown);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_SIZEBOUND_H
