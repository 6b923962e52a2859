// RUN: %check_rewrite %s bufferize @hone_deallocate | FileCheck %s

// A memref.alloc with strides or an offset would not lower to LLVM.
// CHECK: %[[FLAT:.*]] = memref.alloc() {alignment = 64 : i64} : memref<10xi32>
// CHECK: memref.reinterpret_cast %[[FLAT]] to offset: [3], sizes: [4], strides: [2]
// prints: 4
func.func @main() {
  %c3 = arith.constant 3 : index
  %tensor = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %buffer = bufferization.to_buffer %tensor read_only : tensor<4xi32> to memref<4xi32, strided<[2], offset: 3>>
  %element = memref.load %buffer[%c3] : memref<4xi32, strided<[2], offset: 3>>
  vector.print %element : i32
  return
}
