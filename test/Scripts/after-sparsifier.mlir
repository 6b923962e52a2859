// DEFINE: %{sparsify} = --sparse-reinterpret-map --sparsification-and-bufferization \
// DEFINE:   --sparse-storage-specifier-to-llvm --inline=default-pipeline=
// RUN: mlir-opt %s %{sparsify} | FileCheck %s --check-prefix=BEFORE
// RUN: %check_rewrite %s -- %{sparsify} @hone_clean_up_sparse | FileCheck %s

// The positions never move, so the loops stop carrying them.
// BEFORE-LABEL: func @f
// BEFORE: :4 = scf.for
// BEFORE-NOT: memref.dealloc
// CHECK-LABEL: func @f
// CHECK: :3 = scf.for
// CHECK-NOT: extract_aligned_pointer

#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#identity = affine_map<(i, j) -> (i, j)>

func.func @f(%dense: tensor<4x8xf32>) -> f32 {
  %sparse = sparse_tensor.convert %dense : tensor<4x8xf32> to tensor<4x8xf32, #CSR>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sum = linalg.generic {indexing_maps = [#identity, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%sparse : tensor<4x8xf32, #CSR>) outs(%zero : tensor<f32>) {
  ^bb0(%element: f32, %total: f32):
    %next = arith.addf %element, %total : f32
    linalg.yield %next : f32
  } -> tensor<f32>
  %result = tensor.extract %sum[] : tensor<f32>
  return %result : f32
}

func.func @main() {
  %dense = arith.constant dense<[[1., 0., 2., 0., 3., 4., 5., 6.], [0., 0., 0., 0., 0., 0., 0., 0.],
                                 [7., 8., 9., 1., 2., 3., 4., 5.], [6., 0., 7., 0., 8., 9., 0., 1.]]> : tensor<4x8xf32>
  %sum = call @f(%dense) : (tensor<4x8xf32>) -> f32
  vector.print %sum : f32
  // prints: 91
  return
}
