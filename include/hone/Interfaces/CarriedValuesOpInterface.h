//===- CarriedValuesOpInterface.h - Interface model -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_INTERFACES_CARRIEDVALUESOPINTERFACE_H
#define HONE_INTERFACES_CARRIEDVALUESOPINTERFACE_H

#include "mlir/IR/OpDefinition.h"
#include "llvm/ADT/BitVector.h"

namespace mlir {
class DialectRegistry;
class RewriterBase;

namespace hone {

/// Block arguments and results that go together, with what feeds them: an
/// iter_arg and its result, fed by the init and the yielded value.
struct CarriedValue {
  enum Kind : uint8_t {
    /// Each of `values` always holds one of `sources`. All such carried values
    /// of one block list their values and sources in the same order.
    Forwarded,
    /// The op computes `values` from `sources`, as a reduction does.
    Combined,
    /// It cannot be dropped.
    Fixed,
  };

  Kind kind = Forwarded;
  /// Not empty.
  SmallVector<Value, 2> values;
  /// Operands of the op, or of the terminators in its regions.
  SmallVector<OpOperand *, 2> sources;
  /// Nested ops that serve only this value, and are erased with it.
  SmallVector<Operation *, 0> combiners;
};

using CarriedValueCallback = function_ref<void(CarriedValue)>;

/// Adds the interface models for the ops of the SCF and Affine dialects.
void registerCarriedValuesOpInterfaceExternalModels(DialectRegistry &registry);

} // namespace hone
} // namespace mlir

#include "hone/Interfaces/CarriedValuesOpInterface.h.inc"

#endif // HONE_INTERFACES_CARRIEDVALUESOPINTERFACE_H
