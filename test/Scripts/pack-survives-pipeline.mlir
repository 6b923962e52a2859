// RUN: %check_rewrite %s | FileCheck %s

// A matmul reads the packed buffer, although its maps could express the pack.
// steps: hone_cpu_pipeline
// Each case takes %a = [[1, 2, 3], [4, 5, 6]] and %b = [[1, 0, 2], [0, 1, 1]].

!wide = tensor<2x3xi32>
!square = tensor<2x2xi32>

// CHECK-LABEL: func.func @packed(
func.func @packed(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK: linalg.transpose {{.*}} outs(%[[PACKED:[a-z_0-9]+]] :
  // CHECK: linalg.contract {{.*}} ins(%[[PACKED]], %[[PACKED]] :
  %packed_init = tensor.empty() : tensor<1x3x2xi32>
  %packed = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %packed_init : !wide -> tensor<1x3x2xi32>
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.contract indexing_maps = [affine_map<(u, k, m, n) -> (u, k, m)>, affine_map<(u, k, m, n) -> (u, k, n)>, affine_map<(u, k, m, n) -> (m, n)>] ins(%packed, %packed : tensor<1x3x2xi32>, tensor<1x3x2xi32>) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
  %b = arith.constant dense<[[1, 0, 2], [0, 1, 1]]> : !wide
  %packed = func.call @packed(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 14, 32 ), ( 32, 77 ) )
  %packed_vector = vector.transfer_read %packed[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %packed_vector : vector<2x2xi32>
  return
}
