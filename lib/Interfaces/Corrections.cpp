//===- Corrections.cpp - Where MLIR's models are wrong --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interfaces/Corrections.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::hone;

/// Each entry follows the lowering of its op in MLIR 22. Names stand in for op
/// classes, so that Hone need not include each dialect.
static const llvm::StringMap<OpProperty> &getCorrections() {
  using enum OpProperty;
  static const llvm::StringMap<OpProperty> corrections = {
      // Declared speculatable, but lowered to divisions.
      {"affine.delinearize_index", Divides},
      {"arith.floordivsi", Divides},
      {"arith.remsi", Divides},
      {"arith.remui", Divides},
      {"llvm.srem", Divides},
      {"llvm.urem", Divides},
      {"shape.div", Divides},

      // Declared speculatable, but lowered to accesses at unchecked indices.
      {"shape.get_extent", MayTrap},
      {"tensor.extract", MayTrap},
      {"tensor.gather", MayTrap},
      {"tensor.insert", MayTrap},
      {"tensor.reshape", MayTrap},
      {"tensor.scatter", MayTrap},
      {"vector.transfer_read", MayTrap},
      {"vector.transfer_write", MayTrap},
      // These also add linear offsets to the address of their base.
      {"vector.gather", MayTrap | NeedsContiguousBase},
      {"vector.scatter", MayTrap | NeedsContiguousBase},

      // Its bufferization model says that it writes its operand.
      {"ml_program.global_store", OnlyReadsTensors},

      // These declare a write, or nothing, only so that they are not erased.
      {"affine.prefetch", NoMemoryAccess},
      {"bufferization.alloc_tensor", NoMemoryAccess},
      {"bufferization.dealloc_tensor", NoMemoryAccess},
      {"cf.assert", NoMemoryAccess | MayNotReturn},
      {"gpu.printf", NoMemoryAccess},
      {"memref.prefetch", NoMemoryAccess},
      {"tensor.parallel_insert_slice", NoMemoryAccess},
      {"vector.print", NoMemoryAccess},
      {"xegpu.prefetch", NoMemoryAccess},

      // These exchange registers, or group copies, and declare no effects.
      {"gpu.all_reduce", NoMemoryAccess},
      {"gpu.rotate", NoMemoryAccess},
      {"gpu.shuffle", NoMemoryAccess},
      {"gpu.subgroup_reduce", NoMemoryAccess},
      {"nvgpu.device_async_create_group", NoMemoryAccess},

      // These declare no effects on the buffers that they access.
      {"mpi.allreduce", NoCapture},
      {"mpi.recv", NoCapture},
      {"mpi.send", NoCapture},
      {"x86vector.avx.bcst_to_f32.packed", NoCapture},
      {"x86vector.avx.cvt.packed.even.indexed_to_f32", NoCapture},
      {"x86vector.avx.cvt.packed.odd.indexed_to_f32", NoCapture},
      {"mpi.irecv", NoCapture},
      {"mpi.isend", NoCapture},

      // Asynchronous without a token.
      {"affine.dma_start", Asynchronous | NoCapture},
      {"amdgpu.gather_to_lds", Asynchronous},
      {"amdgpu.tensor_load_to_lds", Asynchronous},
      {"amdgpu.tensor_store_from_lds", Asynchronous},
      {"memref.dma_start", Asynchronous | NoCapture},
      {"nvgpu.tma.async.load", Asynchronous},
      {"nvgpu.tma.async.store", Asynchronous},
      {"nvgpu.warpgroup.generate.descriptor", Asynchronous},
      {"omp.task", Asynchronous},
      {"omp.taskloop", Asynchronous},

      {"affine.dma_wait", Waits | NoCapture},
      {"async.await", Waits},
      {"gpu.wait", Waits},
      {"memref.dma_wait", Waits | NoCapture},
      {"mpi.wait", Waits},
      {"nvgpu.device_async_wait", Waits},

      {"amdgpu.lds_barrier", Barrier},
      {"gpu.barrier", Barrier},
      {"nvvm.barrier0", Barrier},
      {"rocdl.barrier", Barrier},
  };
  return corrections;
}

bool hone::hasProperty(Operation *op, OpProperty properties) {
  OpProperty found = getCorrections().lookup(op->getName().getStringRef());
  if (auto *interface =
          dyn_cast_or_null<OpSemanticsInterface>(op->getDialect()))
    found |= interface->getProperties(op);
  return (found & properties) != OpProperty::None;
}

static StringRef getTypeName(Type type) {
  auto opaque = dyn_cast<OpaqueType>(type);
  return opaque ? opaque.getTypeData() : type.getAbstractType().getName();
}

bool hone::isPointerFreeType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    type = vector.getElementType();
  return type.isIntOrIndexOrFloat() || isa<ComplexType>(type) ||
         llvm::is_contained({"amx.tile", "gpu.mma_matrix", "mpi.retval",
                             "nvgpu.warpgroup.accumulator"},
                            getTypeName(type));
}

bool hone::isTokenType(Type type) {
  if (type.isIntOrIndexOrFloat() || isa<ShapedType>(type))
    return false;
  StringRef name = getTypeName(type);
  return name.contains_insensitive("token") || name == "async.value" ||
         name == "mpi.request";
}

static StringRef getCalleeName(CallOpInterface call) {
  auto symbol = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  return symbol ? symbol.getLeafReference().getValue() : "";
}

bool hone::isRunnerUtilityCall(CallOpInterface call) {
  StringRef name = getCalleeName(call);
  return name.starts_with("printMemref") || name.starts_with("verifyMemRef") ||
         llvm::is_contained({"printClose", "printComma", "printF32", "printF64",
                             "printFlops", "printI64", "printNewline",
                             "printOpen", "printU64", "rtclock"},
                            name);
}

bool hone::isFreeCall(CallOpInterface call) {
  return llvm::is_contained({"free", "realloc"}, getCalleeName(call));
}

std::optional<DmaTag> hone::getDmaTag(Operation *op) {
  return TypeSwitch<Operation *, std::optional<DmaTag>>(op)
      .Case<memref::DmaStartOp, memref::DmaWaitOp>([](auto dma) {
        return DmaTag{dma.getTagMemRef(), AffineMap(),
                      getAsOpFoldResult(ValueRange(dma.getTagIndices()))};
      })
      .Case<affine::AffineDmaStartOp, affine::AffineDmaWaitOp>([](auto dma) {
        return DmaTag{dma.getTagMemRef(), dma.getTagMap(),
                      getAsOpFoldResult(ValueRange(dma.getTagIndices()))};
      })
      .Default([](Operation *) { return std::nullopt; });
}
