//===- OpCosts.h - What one execution of an op costs ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_OPCOSTS_H
#define HONE_LIB_ANALYSIS_BUFFER_OPCOSTS_H

#include "hone/Analysis/Metrics.h"

namespace mlir::hone {

/// A count or a number of bytes.
struct Amount {
  static Amount getUnknown(Operation *op, StringRef cause) {
    return {0, false, op, cause};
  }

  bool isZero() const { return !value && !unknownOp; }

  /// These saturate. Zero times anything is zero.
  Amount operator+(Amount other) const;
  Amount operator*(Amount other) const;
  /// A bound on an amount that is one of the two.
  Amount join(Amount other) const;

  int64_t value = 0;
  /// Otherwise `value` is an upper bound.
  bool isExact = true;
  Operation *unknownOp = nullptr;
  StringRef unknownCause = {};
};

/// Whether `type` is a buffer in `memorySpace`. Without one, all types are.
bool isInMemorySpace(Type type, std::optional<Attribute> memorySpace);

/// The bytes of the elements of `buffer`, which `op` uses.
Amount getBufferBytes(Value buffer, Operation *op);

/// The buffer that `op` copies to, in any spelling, or null.
Value getCopyDestination(Operation *op);

/// What one execution of `op`, without its regions and callees, adds to
/// `metric`.
Amount getOwnCost(Figure metric, Operation *op,
                  std::optional<Attribute> memorySpace);

/// How often each execution of `op` runs one of its regions, or its kernel.
Amount getTripCount(Operation *op);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_OPCOSTS_H
