// RUN: %check_rewrite %s

// A generic that only adds a unit dimension to a read-only argument must not allocate or copy: the result is the only allocation.
// prints: 17
// at most: 1 memref\.alloc\(
// at most: 0 linalg\.yield %in\b
func.func @project(%input: tensor<1x1x2xf32>, %weights: tensor<2x2xf32>) -> tensor<1x1x2xf32> {
  %empty = tensor.empty() : tensor<1x2x2xf32>
  %batched = linalg.generic {
      indexing_maps = [affine_map<(b, i, j) -> (i, j)>, affine_map<(b, i, j) -> (b, i, j)>],
      iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%weights : tensor<2x2xf32>) outs(%empty : tensor<1x2x2xf32>) {
  ^bb0(%element: f32, %unused: f32):
    linalg.yield %element : f32
  } -> tensor<1x2x2xf32>
  %zero = arith.constant 0.0 : f32
  %destination = tensor.empty() : tensor<1x1x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%destination : tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
  %product = linalg.batch_matmul ins(%input, %batched : tensor<1x1x2xf32>, tensor<1x2x2xf32>)
      outs(%zeros : tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
  return %product : tensor<1x1x2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %input = arith.constant dense<[[[2.0, 5.0]]]> : tensor<1x1x2xf32>
  %weights = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %product = call @project(%input, %weights) : (tensor<1x1x2xf32>, tensor<2x2xf32>) -> tensor<1x1x2xf32>
  %first = tensor.extract %product[%c0, %c0, %c0] : tensor<1x1x2xf32>
  vector.print %first : f32
  return
}
