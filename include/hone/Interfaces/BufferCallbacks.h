//===- BufferCallbacks.h - Custom allocators and copies ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_INTERFACES_BUFFERCALLBACKS_H
#define HONE_INTERFACES_BUFFERCALLBACKS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

#include <functional>

namespace mlir::hone {

/// Replaces the ops with which Hone allocates, frees and copies, in every
/// rewrite, pass and sequence that runs in a context. Each callback is
/// optional, and one that returns null has created nothing and leaves the
/// choice to Hone. Callbacks may run in several threads at once.
struct BufferCallbacks {
  /// Creates a heap buffer of `type`. `alignment` is in bytes, or 0 for none.
  /// The op must declare an `Allocate` effect on it.
  std::function<Value(OpBuilder &, Location, MemRefType type,
                      ValueRange dynamicSizes, uint64_t alignment)>
      allocate;
  /// Frees `buffer`, which may come from any allocation op of the program. The
  /// op must declare a `Free` effect on it.
  std::function<Operation *(OpBuilder &, Location, Value buffer)> deallocate;
  /// Copies `source` to `destination`.
  std::function<Operation *(OpBuilder &, Location, Value source,
                            Value destination)>
      copy;
  /// The memory space of a tensor for which the program names none.
  std::function<Attribute(TensorType)> getMemorySpace;
  /// Whether rewrites may edit `op` and the ops in it.
  std::function<bool(Operation *op)> isOpAllowed;
};

/// Sets the callbacks of `context`, in which no rewrite may be running.
void setBufferCallbacks(MLIRContext *context, BufferCallbacks callbacks);

/// Sets the callbacks of each context that is built from `registry`.
void registerBufferCallbacks(DialectRegistry &registry,
                             BufferCallbacks callbacks);

/// The callbacks of `context`, which are empty by default.
const BufferCallbacks &getBufferCallbacks(MLIRContext *context);

/// Whether `BufferCallbacks::isOpAllowed` accepts `op` and each op around it.
bool isOpAllowed(Operation *op);

} // namespace mlir::hone

#endif // HONE_INTERFACES_BUFFERCALLBACKS_H
