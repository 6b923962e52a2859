// RUN: %check_rewrite %s

// The copy of an argument that the pipeline returns has the same 64-byte alignment as every other result buffer.
// prints: 5
// at most: 0 memref\.alloc\(\) : memref<64xi32>
func.func @identity(%input: tensor<64xi32>) -> tensor<64xi32> {
  return %input : tensor<64xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %input = arith.constant dense<5> : tensor<64xi32>
  %output = call @identity(%input) : (tensor<64xi32>) -> tensor<64xi32>
  %value = tensor.extract %output[%c0] : tensor<64xi32>
  vector.print %value : i32
  return
}
