//===- Uniformity.h - Values that all threads agree on ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_DEVICE_UNIFORMITY_H
#define HONE_LIB_ANALYSIS_DEVICE_UNIFORMITY_H

#include "Analysis/Device/KernelMemory.h"

namespace mlir::hone {

/// Finds what depends on a thread id that a kernel reads explicitly, and in
/// which region each other value may change. The induction variable of a mapped
/// loop counts as a value of that loop's region, like that of any loop.
class Uniformity {
public:
  explicit Uniformity(KernelMemory &memory);

  /// Whether threads may disagree on `value`.
  bool isDivergent(Value value) const {
    return divergentValues.contains(value);
  }
  /// Whether threads may take different paths through the regions of `op`.
  bool hasDivergentControl(Operation *op) const {
    return divergentOps.contains(op);
  }
  /// Whether threads may run `op` with different operands, or only some do.
  bool isThreadSpecific(Operation *op) const;

  /// The number of regions of the kernel that are or enclose `region`.
  unsigned getDepth(Region *region) const {
    return regionDepths.lookup(region);
  }
  /// Whether all threads have the same `value` throughout one execution of the
  /// region at `depth` that contains a use of it.
  bool isInvariant(Value value, unsigned depth) const {
    return !isDivergent(value) && valueDepths.lookup(value) <= depth;
  }

private:
  void computeDepths(Operation *op, unsigned depth);

  Operation *kernel;
  DenseSet<Value> divergentValues;
  DenseSet<Operation *> divergentOps;
  DenseMap<Region *, unsigned> regionDepths;
  DenseMap<Value, unsigned> valueDepths;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_DEVICE_UNIFORMITY_H
