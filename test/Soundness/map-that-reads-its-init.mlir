// RUN: %check_rewrite %s

// A linalg.map whose body reads its init element gets the init's contents, also when its result is inserted into a slice.
// prints: ( 12, 16, 20, 24 )
func.func private @get_offset() -> index {
  %offset = arith.constant 4 : index
  return %offset : index
}
func.func @main() {
  %padding = arith.constant 0 : i32
  %input = arith.constant dense<[3, 4, 5, 6]> : tensor<4xi32>
  %output = tensor.empty() : tensor<8xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %doubled = linalg.add ins(%input, %input : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %offset = call @get_offset() : () -> index
  %sum = linalg.map ins(%input : tensor<4xi32>) outs(%doubled : tensor<4xi32>) (%in: i32, %init: i32) {
    %twice = arith.addi %in, %in : i32
    %element = arith.addi %twice, %init : i32
    linalg.yield %element : i32
  }
  %whole = tensor.insert_slice %sum into %output[%offset] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %v = vector.transfer_read %whole[%offset], %padding : tensor<8xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
