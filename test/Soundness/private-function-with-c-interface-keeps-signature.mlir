// RUN: %check_rewrite %s

// A private function with llvm.emit_c_interface has callers in C, so it gains no destination argument and no strided layout.
// at least: 1 @square\(%arg0: memref<4xi32>\) -> memref<4xi32>
func.func private @square(%input: tensor<4xi32>) -> tensor<4xi32> attributes {llvm.emit_c_interface} {
  %squares = arith.muli %input, %input : tensor<4xi32>
  return %squares : tensor<4xi32>
}
func.func @append_squares(%input: tensor<4xi32>) -> tensor<8xi32> {
  %squares = call @square(%input) : (tensor<4xi32>) -> tensor<4xi32>
  %whole = tensor.concat dim(0) %input, %squares : (tensor<4xi32>, tensor<4xi32>) -> tensor<8xi32>
  return %whole : tensor<8xi32>
}
