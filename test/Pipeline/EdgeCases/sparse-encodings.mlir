// RUN: %python %S/../Inputs/apply_each.py %s | FileCheck %s

// CHECK: bufferize @hone_pipeline: {{.*}}sparse
// CHECK: {{.*}}: works
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!sparse = tensor<4x4xf32, #csr>
func.func @f(%a: !sparse, %b: !sparse) -> tensor<8x4xf32, #csr> {
  %empty = tensor.empty() : !sparse
  %sum = linalg.add ins(%a, %b : !sparse, !sparse) outs(%empty : !sparse) -> !sparse
  %square = linalg.mul ins(%sum, %sum : !sparse, !sparse) outs(%empty : !sparse) -> !sparse
  %all = tensor.concat dim(0) %square, %a : (!sparse, !sparse) -> tensor<8x4xf32, #csr>
  return %all : tensor<8x4xf32, #csr>
}
