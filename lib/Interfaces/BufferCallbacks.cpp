//===- BufferCallbacks.cpp - The callbacks of a context -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Interfaces/BufferCallbacks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectInterface.h"

using namespace mlir;
using namespace mlir::hone;

namespace mlir::hone::detail {
/// An interface of the MemRef dialect lives as long as its context.
struct BufferCallbacksStorage : DialectInterface::Base<BufferCallbacksStorage> {
  explicit BufferCallbacksStorage(Dialect *dialect) : Base(dialect) {}

  BufferCallbacks callbacks;
};
} // namespace mlir::hone::detail

using hone::detail::BufferCallbacksStorage;

static void storeCallbacks(Dialect *dialect, BufferCallbacks callbacks) {
  if (!dialect->getRegisteredInterface<BufferCallbacksStorage>())
    dialect->addInterfaces<BufferCallbacksStorage>();
  dialect->getRegisteredInterface<BufferCallbacksStorage>()->callbacks =
      std::move(callbacks);
}

void hone::setBufferCallbacks(MLIRContext *context, BufferCallbacks callbacks) {
  storeCallbacks(context->getOrLoadDialect<memref::MemRefDialect>(),
                 std::move(callbacks));
}

void hone::registerBufferCallbacks(DialectRegistry &registry,
                                   BufferCallbacks callbacks) {
  struct Extension : DialectExtension<Extension, memref::MemRefDialect> {
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Extension)

    void apply(MLIRContext *, memref::MemRefDialect *dialect) const override {
      storeCallbacks(dialect, callbacks);
    }

    BufferCallbacks callbacks;
  };
  auto extension = std::make_unique<Extension>();
  extension->callbacks = std::move(callbacks);
  registry.addExtension(TypeID::get<Extension>(), std::move(extension));
}

const BufferCallbacks &hone::getBufferCallbacks(MLIRContext *context) {
  static const BufferCallbacks kNoCallbacks;
  Dialect *dialect = context->getLoadedDialect<memref::MemRefDialect>();
  auto *storage =
      dialect ? dialect->getRegisteredInterface<BufferCallbacksStorage>()
              : nullptr;
  return storage ? storage->callbacks : kNoCallbacks;
}

bool hone::isOpAllowed(Operation *op) {
  const auto &callback = getBufferCallbacks(op->getContext()).isOpAllowed;
  for (; callback && op; op = op->getParentOp())
    if (!callback(op))
      return false;
  return true;
}
