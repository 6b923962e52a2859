//===- Corrections.h - Where MLIR's models are wrong ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_INTERFACES_CORRECTIONS_H
#define HONE_LIB_INTERFACES_CORRECTIONS_H

#include "hone/Interfaces/OpSemanticsInterface.h"
#include "mlir/IR/AffineMap.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace mlir::hone {

/// Whether the table of corrections or the dialect of `op` gives it any of
/// `properties`.
bool hasProperty(Operation *op, OpProperty properties);

/// Whether values of `type` are known to hold data and no reference.
bool isPointerFreeType(Type type);

/// Whether a value of `type` stands for work that may still be running.
bool isTokenType(Type type);

/// Whether `call` names a function of MLIR's runner library that reads its
/// arguments, returns, and keeps no reference.
bool isRunnerUtilityCall(CallOpInterface call);

/// Whether `call` names a function that frees its pointer argument.
bool isFreeCall(CallOpInterface call);

/// The element of a tag buffer that pairs the start of a DMA with its wait.
struct DmaTag {
  bool operator==(const DmaTag &other) const = default;

  Value buffer;
  AffineMap map;
  SmallVector<OpFoldResult> indices;
};

/// The tag of `op`, if it starts a DMA or waits for one.
std::optional<DmaTag> getDmaTag(Operation *op);

} // namespace mlir::hone

#endif // HONE_LIB_INTERFACES_CORRECTIONS_H
