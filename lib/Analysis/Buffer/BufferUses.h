//===- BufferUses.h - What becomes of buffers -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_BUFFERUSES_H
#define HONE_LIB_ANALYSIS_BUFFER_BUFFERUSES_H

#include "Analysis/Buffer/BufferFunctionSummaries.h"
#include "Analysis/Buffer/BufferOrigins.h"

namespace mlir::hone {

class CaptureTracker;

/// The uses of each base buffer of a `BufferOrigins`, by what they do to the
/// buffer.
class BufferUses {
public:
  enum Kind : uint8_t {
    /// Reads, writes or inspects the buffer while the op runs.
    Access,
    /// Passes it to a phi.
    Forward,
    /// Asks which buffer it is, or passes it to a select or a call that may
    /// give it back.
    IdentityUse,
    Return,
    /// Certainly frees it.
    Free,
    /// Frees it or not, by a rule of its own.
    MayFree,
    /// Takes ownership, as `memref.realloc` does.
    Reallocate,
    /// May keep a reference to it.
    Escape,
  };
  struct Use {
    Operation *op;
    Kind kind;
  };

  BufferUses(const BufferOrigins &origins,
             const BufferFunctionSummaries &calls);

  /// Includes the uses of derived values, such as tensors and pointers, and of
  /// selects that are only accessed.
  ArrayRef<Use> operator[](BaseId base) const { return uses[base]; }

  /// What may happen to the buffer, here or in the base buffers that it flows
  /// into.
  uint8_t getEffects(BaseId base) const { return baseEffects[base]; }

  /// An op through which the buffer escapes, if any.
  Operation *getEscape(BaseId base) const { return escapes[base]; }

  /// Whether the base buffer's uses count as uses of its inputs instead.
  bool isFoldedIntoInputs(BaseId base) const {
    return foldedIntoInputs.test(base);
  }

  /// Whether an external function may have kept a pointer to the base buffer's
  /// buffer by the time that the base buffer is dead.
  bool isRetained(BaseId base) const { return retained.test(base); }
  /// Whether the base buffer is an argument that the function owns,
  /// because it may reallocate it.
  bool isConsumedArgument(BaseId base) const {
    return consumedArguments.test(base);
  }
  /// Whether the base buffer itself stands for a heap buffer that the scope may
  /// free or give to its caller, at least on some paths.
  bool isHeapOrigin(BaseId base) const {
    uint8_t kinds = origins[base].ownOrigins;
    return isConsumedArgument(base) ||
           (kinds & ~BufferOrigins::Global) == BufferOrigins::Heap;
  }
  /// Whether the base buffer itself stands for any other buffer on some paths.
  bool isNonHeapOrigin(BaseId base) const {
    return !isConsumedArgument(base) &&
           (origins[base].ownOrigins & ~BufferOrigins::Heap);
  }

private:
  void collect(BaseId base, const BufferFunctionSummaries &calls,
               CaptureTracker &tracker);
  void addRetainingUses(CaptureTracker &tracker);
  void propagateEffects();

  const BufferOrigins &origins;
  SmallVector<SmallVector<Use, 3>, 0> uses;
  SmallVector<uint8_t> baseEffects;
  SmallVector<Operation *> escapes;
  BitVector foldedIntoInputs, retained, consumedArguments;
};

/// Whether `deallocOp` is in a conditional that only deallocates.
bool isConditionalDealloc(Operation *deallocOp);

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_BUFFERUSES_H
