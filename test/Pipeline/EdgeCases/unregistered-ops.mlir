// RUN: %python %S/../Inputs/apply_each.py %s | FileCheck %s
// RUN: %mlir_opt %s --allow-unregistered-dialect --transform-interpreter='entry-point=hone_deallocate' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KEPT

// CHECK: bufferize @hone_pipeline: {{.*}}'odd.compute'
// CHECK: {{.*}}: works
// KEPT: this buffer is never freed
// KEPT-NOT: memref.dealloc
func.func @f(%t: tensor<4xf32>, %n: index, %x: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %buffer = memref.alloc() : memref<4xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %t) -> tensor<4xf32> {
    %empty = tensor.empty() : tensor<2xf32>
    %part = "odd.compute"(%empty) : (tensor<2xf32>) -> tensor<2xf32>
    %new = tensor.insert_slice %part into %old[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  "odd.region"() ({
    %inner = memref.alloc() : memref<4xf32>
    "odd.branch"(%inner)[^a, ^b] : (memref<4xf32>) -> ()
  ^a:
    "odd.exit"(%buffer) : (memref<4xf32>) -> ()
  ^b:
    "odd.exit"(%inner) : (memref<4xf32>) -> ()
  }, {}) : () -> ()
  return %r : tensor<4xf32>
}
