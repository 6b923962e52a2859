// RUN: %check_rewrite %s

// A tiled loop that accumulates on a slice of its init, and inserts each tile once at the same offset, updates the init in place.
// prints: 23
// at most: 0 memref\.copy
// at most: 1 memref\.alloc\(
func.func @kernel(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>, %bias: tensor<2xf32>) -> tensor<2x2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %empty = tensor.empty() : tensor<2x2xf32>
  %init = linalg.broadcast ins(%bias : tensor<2xf32>) outs(%empty : tensor<2x2xf32>) dimensions = [0]
  %result = scf.for %row = %c0 to %c2 step %c1 iter_args(%carried = %init) -> tensor<2x2xf32> {
    %input = tensor.extract_slice %a[%row, 0] [1, 2] [1, 1] : tensor<2x2xf32> to tensor<1x2xf32>
    %accumulator = tensor.extract_slice %init[%row, 0] [1, 2] [1, 1] : tensor<2x2xf32> to tensor<1x2xf32>
    %tile = linalg.matmul ins(%input, %b : tensor<1x2xf32>, tensor<2x2xf32>) outs(%accumulator : tensor<1x2xf32>) -> tensor<1x2xf32>
    %next = tensor.insert_slice %tile into %carried[%row, 0] [1, 2] [1, 1] : tensor<1x2xf32> into tensor<2x2xf32>
    scf.yield %next : tensor<2x2xf32>
  }
  return %result : tensor<2x2xf32>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %bias = arith.constant dense<[5.0, 1.0]> : tensor<2xf32>
  %y = func.call @kernel(%a, %a, %bias) : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %element = tensor.extract %y[%c1, %c1] : tensor<2x2xf32>
  vector.print %element : f32
  return
}
