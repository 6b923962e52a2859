// RUN: %check_rewrite %s

// A read-only memref that a private function makes of its tensor argument keeps its contents when the caller updates the tensor.
// prints: 9
// prints: 1
func.func private @get_view(%data: tensor<4xi32>) -> memref<4xi32> {
  %view = bufferization.to_buffer %data read_only : tensor<4xi32> to memref<4xi32>
  return %view : memref<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %input = arith.constant dense<[3, 4, 5, 6]> : tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %squares = linalg.mul ins(%input, %input : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %view = call @get_view(%squares) : (tensor<4xi32>) -> memref<4xi32>
  %second_empty = tensor.empty() : tensor<4xi32>
  %ones = linalg.div ins(%squares, %squares : tensor<4xi32>, tensor<4xi32>) outs(%second_empty : tensor<4xi32>) -> tensor<4xi32>
  %square = memref.load %view[%c0] : memref<4xi32>
  %one = tensor.extract %ones[%c0] : tensor<4xi32>
  vector.print %square : i32
  vector.print %one : i32
  return
}
