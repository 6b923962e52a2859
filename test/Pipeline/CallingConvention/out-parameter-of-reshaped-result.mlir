// RUN: %check_rewrite %s

// A result that is a reshape of a temporary can become an output argument without a copy or a leak.
// steps: hone_static_pipeline
// prints: 16
// at most: 0 memref\.copy|linalg\.copy
// at most: 0 func\.func @kernel.*->
func.func @kernel(%x: tensor<2x2xf32>) -> tensor<4xf32> {
  %square = arith.mulf %x, %x : tensor<2x2xf32>
  %flat = tensor.collapse_shape %square [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %flat : tensor<4xf32>
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %x = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %y = func.call @kernel(%x) : (tensor<2x2xf32>) -> tensor<4xf32>
  %element = tensor.extract %y[%c3] : tensor<4xf32>
  vector.print %element : f32
  return
}
