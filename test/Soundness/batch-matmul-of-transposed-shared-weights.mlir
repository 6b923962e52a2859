// RUN: %check_rewrite %s

// A batch_matmul may take transposed weights of rank 2 that all batches share.
// prints: 17
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %input = arith.constant dense<[[[1, 2]], [[5, 6]]]> : tensor<2x1x2xi32>
  %weights = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %transposed_empty = tensor.empty() : tensor<2x3xi32>
  %transposed = linalg.transpose ins(%weights : tensor<3x2xi32>) outs(%transposed_empty : tensor<2x3xi32>) permutation = [1, 0]
  %empty = tensor.empty() : tensor<2x1x3xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<2x1x3xi32>) -> tensor<2x1x3xi32>
  %product = linalg.batch_matmul
      indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%input, %transposed : tensor<2x1x2xi32>, tensor<2x3xi32>) outs(%zeros : tensor<2x1x3xi32>) -> tensor<2x1x3xi32>
  %element = tensor.extract %product[%c1, %c0, %c0] : tensor<2x1x3xi32>
  vector.print %element : i32
  return
}
