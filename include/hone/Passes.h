//===- Passes.h - The rewrites as passes ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_PASSES_H
#define HONE_PASSES_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::hone {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "hone/Passes.h.inc"

} // namespace mlir::hone

#endif // HONE_PASSES_H
