//===- HoneOps.h - The transform.hone ops -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMOPS_HONEOPS_H
#define HONE_TRANSFORMOPS_HONEOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/IR/TransformTypes.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/OpImplementation.h"

namespace mlir::hone {
namespace detail {
LogicalResult verifyOnlyKnownOptions(Operation *op);
} // namespace detail

/// Rejects attributes that are neither options of the op nor prefixed with a
/// dialect, so that a misspelt option is not ignored.
template <typename ConcreteType>
struct OnlyKnownOptions : OpTrait::TraitBase<ConcreteType, OnlyKnownOptions> {
  static LogicalResult verifyTrait(Operation *op) {
    return detail::verifyOnlyKnownOptions(op);
  }
};
} // namespace mlir::hone

#define GET_OP_CLASSES
#include "hone/TransformOps/HoneOps.h.inc"

#endif // HONE_TRANSFORMOPS_HONEOPS_H
