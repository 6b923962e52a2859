//===- Source.h - Reads text or bytecode ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_EMBEDDING_SOURCE_H
#define HONE_EMBEDDING_SOURCE_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::hone {

/// MLIR as UTF-8 text or as bytecode.
struct Source {
  Source(StringRef contents, StringRef name = "<source>")
      : contents(contents), name(name) {}

  StringRef contents;
  /// The file name in locations.
  StringRef name;
};

/// Parses `source` without verifying it, or emits errors and returns null.
OwningOpRef<ModuleOp> parseSource(Source source, MLIRContext *context);

} // namespace mlir::hone

#endif // HONE_EMBEDDING_SOURCE_H
