// RUN: %check_rewrite %s

// bufferization.dealloc_tensor of a temporary must not free a result that the program computed in another tensor.
// prints: 36
func.func @main() {
  %c0 = arith.constant 0 : index
  %six = arith.constant 6 : i32
  %temporary = bufferization.alloc_tensor() : tensor<4xi32>
  %filled = linalg.fill ins(%six : i32) outs(%temporary : tensor<4xi32>) -> tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %squares = linalg.mul ins(%filled, %filled : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  bufferization.dealloc_tensor %temporary : tensor<4xi32>
  %element = tensor.extract %squares[%c0] : tensor<4xi32>
  vector.print %element : i32
  return
}
