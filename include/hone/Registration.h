//===- Registration.h - Makes Hone known to MLIR ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_REGISTRATION_H
#define HONE_REGISTRATION_H

namespace mlir {
class DialectRegistry;

namespace hone {

/// Adds the `transform.hone` ops and the built-in sequences to `registry`.
void registerExtension(DialectRegistry &registry);

/// Adds Hone, and all of MLIR's dialects and their extensions.
void registerAll(DialectRegistry &registry);

/// Adds what the rewrites need without the Transform dialect: the dialects of
/// the ops that they create, and the interface models of ops that carry values.
void registerPayloadDialects(DialectRegistry &registry);

} // namespace hone
} // namespace mlir

#endif // HONE_REGISTRATION_H
