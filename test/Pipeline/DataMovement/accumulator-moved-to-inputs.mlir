// RUN: %check_rewrite %s

// A tile whose accumulator is a reshaped input, and whose destination is an empty, is still updated in place.
// prints: 9
// at most: 0 memref\.copy
// at most: 1 memref\.alloc\(
func.func @kernel(%x: tensor<4xf32>, %value: f32) -> tensor<2x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %empty = tensor.empty() : tensor<2x4xf32>
  %init = linalg.fill ins(%value : f32) outs(%empty : tensor<2x4xf32>) -> tensor<2x4xf32>
  %result = scf.for %row = %c0 to %c2 step %c1 iter_args(%carried = %init) -> tensor<2x4xf32> {
    %tile = tensor.extract_slice %carried[%row, 0] [1, 4] [1, 1] : tensor<2x4xf32> to tensor<1x4xf32>
    %flat = tensor.collapse_shape %tile [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
    %scratch = tensor.empty() : tensor<4xf32>
    %sum = linalg.add ins(%x, %flat : tensor<4xf32>, tensor<4xf32>) outs(%scratch : tensor<4xf32>) -> tensor<4xf32>
    %expanded = tensor.expand_shape %sum [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
    %next = tensor.insert_slice %expanded into %carried[%row, 0] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<2x4xf32>
    scf.yield %next : tensor<2x4xf32>
  }
  return %result : tensor<2x4xf32>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %five = arith.constant 5.0 : f32
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %y = func.call @kernel(%x, %five) : (tensor<4xf32>, f32) -> tensor<2x4xf32>
  %element = tensor.extract %y[%c1, %c3] : tensor<2x4xf32>
  vector.print %element : f32
  return
}
