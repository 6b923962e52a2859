//===- IndexBounds.h - Constant bounds of sizes -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_SUPPORT_INDEXBOUNDS_H
#define HONE_LIB_SUPPORT_INDEXBOUNDS_H

#include "mlir/IR/OpDefinition.h"

namespace mlir::hone {

/// A constant that `index` never exceeds, such as the size of a full tile for
/// that of a partial one. Follows producers for `depth` ops.
std::optional<int64_t> getUpperBound(OpFoldResult index, unsigned depth = 4);

} // namespace mlir::hone

#endif // HONE_LIB_SUPPORT_INDEXBOUNDS_H
