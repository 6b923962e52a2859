// RUN: %check_rewrite %s | FileCheck %s

// Each memory space has its own capacity and storage. The type of the number does not matter.
// steps: 'plan_memory {memory_space = 1, capacity = 64, storage = "global"}' 'plan_memory {memory_space = 0, storage = "stack"}'
// prints: 7
// lower: -symbol-dce
// CHECK:     memref.global "private" @main_arena : memref<64xi8, 1 : i32>
// CHECK:     memref.alloca() {{.*}} : memref<1024xi8>
// CHECK:     memref.get_global
// CHECK-NOT: memref.alloc
// CHECK:     @unselected
// CHECK:     memref.alloc() : memref<1024xi8, 2>
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %scratch = memref.alloc() : memref<16xi32, 1 : i32>
  %large = memref.alloc() : memref<256xi32>
  linalg.fill ins(%seven : i32) outs(%scratch : memref<16xi32, 1 : i32>)
  %loaded = memref.load %scratch[%c0] : memref<16xi32, 1 : i32>
  linalg.fill ins(%loaded : i32) outs(%large : memref<256xi32>)
  %result = memref.load %large[%c0] : memref<256xi32>
  vector.print %result : i32
  return
}
func.func private @unselected() {
  %buffer = memref.alloc() : memref<1024xi8, 2>
  return
}
