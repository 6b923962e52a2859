// RUN: %check_rewrite %s | FileCheck %s

// Workgroup buffers share bytes, and leave a loop, only if a barrier follows their last use.
// steps: hoist_allocations plan_memory
!shared = memref<64xf32, #gpu.address_space<workgroup>>
// CHECK-LABEL: @separated
// CHECK: memref.alloc() {{.*}} memref<256xi8
func.func @separated(%x: f32, %i: index) -> (f32, f32) {
  %first = memref.alloc() : !shared
  memref.store %x, %first[%i] : !shared
  gpu.barrier
  %a = memref.load %first[%i] : !shared
  gpu.barrier
  %second = memref.alloc() : !shared
  memref.store %a, %second[%i] : !shared
  gpu.barrier
  %b = memref.load %second[%i] : !shared
  return %a, %b : f32, f32
}
// CHECK-LABEL: @without_trailing_barrier
// CHECK:      scf.for
// CHECK-NEXT: memref.alloc() : memref<64xf32
func.func @without_trailing_barrier(%x: f32, %count: index, %output: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %count step %c1 {
    %tile = memref.alloc() : !shared
    memref.store %x, %tile[%i] : !shared
    gpu.barrier
    %element = memref.load %tile[%c0] : !shared
    memref.store %element, %output[%i] : memref<?xf32>
  }
  return
}
