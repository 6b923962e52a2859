//===- Rewriter.h - A rewriter that handles can follow ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_REWRITER_H
#define HONE_TRANSFORMS_REWRITER_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::hone {

/// A listener that also learns where ops and values live on.
class HandleTrackingListener : public RewriterBase::Listener {
public:
  /// `to` takes the place of `from`, and is null if nothing does.
  virtual void notifyOpRemapped(Operation *from, Operation *to) {}
  virtual void notifyValueRemapped(Value from, Value to) {}

  // Replacing an op transfers its results, and the op itself if the one op in
  // its place has the same name. Erasing transfers to nothing.
  void notifyOperationReplaced(Operation *op, Operation *replacement) override;
  void notifyOperationReplaced(Operation *op, ValueRange replacement) override;
  void notifyOperationErased(Operation *op) override;
  void notifyBlockErased(Block *block) override;
};

/// Every edit of a rewrite goes through this. `replaceOp`, `eraseOp` and
/// `eraseBlock` keep handles right. Call `remapHandles` for what they cannot
/// see: a rebuilt op with other results, and block arguments that go away.
class Rewriter : public RewriterBase {
public:
  explicit Rewriter(MLIRContext *context,
                    HandleTrackingListener *listener = nullptr)
      : RewriterBase(context, listener), trackingListener(listener) {}

  /// Makes handles to `from` name `to`, or lose the entry if `to` is null.
  void remapHandles(Operation *from, Operation *to) {
    if (trackingListener)
      trackingListener->notifyOpRemapped(from, to);
  }
  void remapHandles(Value from, Value to) {
    if (trackingListener)
      trackingListener->notifyValueRemapped(from, to);
  }

  /// Moves the uses of `from`, and the handles to it, to `to`.
  void replaceValue(Value from, Value to) {
    remapHandles(from, to);
    replaceAllUsesWith(from, to);
  }

private:
  HandleTrackingListener *trackingListener;
};

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_REWRITER_H
