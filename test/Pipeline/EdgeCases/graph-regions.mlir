// RUN: %python %S/../Inputs/apply_each.py %s | FileCheck %s

// Values of a graph region may be used before they are defined, and in cycles.
// CHECK: bufferize: {{.*}}before the definition of a tensor that it uses, in a graph region
// CHECK: {{.*}}: works
module {
  %x = arith.addf %y, %y : f32
  %y = arith.mulf %x, %x : f32
  %whole = tensor.insert_slice %part into %start[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %part = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %empty = tensor.empty() : tensor<2xf32>
  %own = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %again = tensor.insert_slice %own into %whole[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %start = tensor.empty() : tensor<4xf32>
  %view = memref.cast %buffer : memref<4xf32> to memref<4xf32>
  memref.copy %view, %buffer : memref<4xf32> to memref<4xf32>
  %buffer = memref.alloc() : memref<4xf32>
  %c0 = arith.constant 0 : index
  %z = tensor.extract %again[%c0] : tensor<4xf32>
  "odd.use"(%z, %buffer) : (f32, memref<4xf32>) -> ()
}
