//===- Bufferize.h - From tensors to buffers --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_BUFFERIZE_H
#define HONE_TRANSFORMS_BUFFERIZE_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

namespace mlir::hone {

struct BufferizeOptions {
  /// The layout of all signatures. By default it is the identity, but private
  /// functions take the layouts that their callers and their bodies have.
  std::optional<bufferization::LayoutMapOption> layout;
  /// Whether signatures and calls are converted. By default they are where the
  /// target is a module.
  std::optional<bool> bufferizeFunctionBoundaries;
  /// Let ops that cannot be bufferized keep their tensors.
  bool allowUnknownOps = false;
  /// Only mark each operand as in place or not.
  bool testAnalysisOnly = false;
  /// Copy with `linalg.copy` rather than `memref.copy`.
  bool useLinalgCopy = false;
  /// Of allocations and constants, in bytes; 0 for none.
  unsigned alignment = 64;
  /// The memory space of a tensor for which the program names none. It
  /// overrides `BufferCallbacks::getMemorySpace`.
  Attribute defaultMemorySpace;
  /// The encoding of a tensor, where it has one, is its memory space.
  bool useEncodingForMemorySpace = false;

  /// The memory space of a new buffer for a tensor of type `tensor`.
  Attribute getMemorySpace(Type tensor) const;
  /// The type of such a buffer.
  BaseMemRefType getNewBufferType(Type tensor) const;
};

/// The ops that `bufferize` had to create.
struct BufferizeResult {
  SmallVector<Operation *> allocs, copies;
};

/// Converts the tensors in `targets` to buffers. It frees nothing.
LogicalResult bufferize(Rewriter &rewriter, const Targets &targets,
                        const BufferizeOptions &options, Report &report,
                        BufferizeResult &result);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_BUFFERIZE_H
