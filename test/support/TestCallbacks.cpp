//===- TestCallbacks.cpp - Buffers through the GPU dialect ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TestSupport.h"
#include "hone/Interfaces/BufferCallbacks.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace mlir::hone;

static BufferCallbacks createCallbacks() {
  BufferCallbacks callbacks;
  callbacks.allocate = [](OpBuilder &builder, Location loc, MemRefType type,
                          ValueRange sizes, uint64_t) -> Value {
    return gpu::AllocOp::create(builder, loc, type, Type(), ValueRange(), sizes,
                                ValueRange())
        .getMemref();
  };
  callbacks.deallocate = [](OpBuilder &builder, Location loc,
                            Value buffer) -> Operation * {
    return gpu::DeallocOp::create(builder, loc, Type(), ValueRange(), buffer);
  };
  callbacks.copy = [](OpBuilder &builder, Location loc, Value source,
                      Value destination) -> Operation * {
    return gpu::MemcpyOp::create(builder, loc, Type(), ValueRange(),
                                 destination, source);
  };
  callbacks.getMemorySpace = [](TensorType type) -> Attribute {
    return type.getElementType().isF16()
               ? Builder(type.getContext()).getI64IntegerAttr(2)
               : nullptr;
  };
  callbacks.isOpAllowed = [](Operation *op) {
    return !op->hasAttr("rejected");
  };
  return callbacks;
}

void hone::test::registerTestCallbacks(DialectRegistry &registry) {
  registerBufferCallbacks(registry, createCallbacks());
}
