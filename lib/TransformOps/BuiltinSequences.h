//===- BuiltinSequences.h - The built-in sequences --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMOPS_BUILTINSEQUENCES_H
#define HONE_LIB_TRANSFORMOPS_BUILTINSEQUENCES_H

#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"

namespace mlir::hone {

/// Makes the sequences of transform-scripts/ available: all of them as entry
/// points, and to `transform.include` those that a script declares.
void loadLibrary(transform::TransformDialect &dialect);

/// The module whose sequences stand for the built-in ones until they are
/// linked.
ModuleOp getBuiltinEntryPoints(MLIRContext *context);

/// `entry` itself if it needs no built-in sequence, or else its copy in a new
/// module `linked` that defines them. Null after an error.
transform::NamedSequenceOp linkEntryPoint(transform::NamedSequenceOp entry,
                                          OwningOpRef<ModuleOp> &linked);

/// Runs the built-in sequence `name` on `payload`, and emits its errors. See
/// `parseSequenceOptions` for `options`.
LogicalResult applyBuiltinSequence(StringRef name, StringRef options,
                                   Operation *payload);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMOPS_BUILTINSEQUENCES_H
