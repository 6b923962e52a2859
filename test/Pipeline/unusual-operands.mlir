// RUN: %check_rewrite %s @hone_cpu_pipeline --no-run | FileCheck %s

// A dealloc that frees nothing has two operands, as one that frees unconditionally does.
// CHECK-LABEL: func.func @only_retains(
// CHECK: return %false{{.*}}, %false
func.func @only_retains(%a: memref<2xi32>, %b: memref<2xi32>) -> (i1, i1) {
  %owned:2 = bufferization.dealloc retain (%a, %b : memref<2xi32>, memref<2xi32>)
  return %owned#0, %owned#1 : i1, i1
}

// Attributions are block arguments without an entry in the signature.
// CHECK-LABEL: gpu.func @attributions(
// CHECK-COUNT-2: memref.store
gpu.module @kernels {
  gpu.func @attributions(%x: f32 {test.mark}) workgroup(%a: memref<f32, 3>, %b: memref<f32, 3>) {
    memref.store %x, %a[] : memref<f32, 3>
    memref.store %x, %b[] : memref<f32, 3>
    gpu.return
  }
}
