// RUN: %check_rewrite %s

// A transpose of an argument that reaches a batch matmul through a unit-dimension expand_shape must not be materialized.
// prints: 12
// at most: 1 memref\.alloc\(
// at most: 0 linalg\.transpose
func.func @project(%input: tensor<1x1x2xf32>, %weights: tensor<3x2xf32>) -> tensor<1x1x3xf32> {
  %empty = tensor.empty() : tensor<2x3xf32>
  %transposed = linalg.transpose ins(%weights : tensor<3x2xf32>) outs(%empty : tensor<2x3xf32>) permutation = [1, 0]
  %batched = tensor.expand_shape %transposed [[0, 1], [2]] output_shape [1, 2, 3] : tensor<2x3xf32> into tensor<1x2x3xf32>
  %zero = arith.constant 0.0 : f32
  %destination = tensor.empty() : tensor<1x1x3xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%destination : tensor<1x1x3xf32>) -> tensor<1x1x3xf32>
  %product = linalg.batch_matmul ins(%input, %batched : tensor<1x1x2xf32>, tensor<1x2x3xf32>)
      outs(%zeros : tensor<1x1x3xf32>) -> tensor<1x1x3xf32>
  return %product : tensor<1x1x3xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %input = arith.constant dense<[[[2.0, 5.0]]]> : tensor<1x1x2xf32>
  %weights = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %product = call @project(%input, %weights) : (tensor<1x1x2xf32>, tensor<3x2xf32>) -> tensor<1x1x3xf32>
  %first = tensor.extract %product[%c0, %c0, %c0] : tensor<1x1x3xf32>
  vector.print %first : f32
  return
}
