// RUN: %check_rewrite %s

// A producer does not write into a dynamic slice before a bounds check that ends the program by a call.
// prints: -1
// may leak
func.func private @exit(i32)
func.func @append(%input: tensor<4xi32>, %output: tensor<8xi32>, %offset: index) -> tensor<8xi32> {
  %c4 = arith.constant 4 : index
  %empty = tensor.empty() : tensor<4xi32>
  %squares = linalg.mul ins(%input, %input : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %is_out_of_bounds = arith.cmpi ugt, %offset, %c4 : index
  scf.if %is_out_of_bounds {
    %error = arith.constant -1 : i32
    %status = arith.constant 0 : i32
    vector.print %error : i32
    func.call @exit(%status) : (i32) -> ()
  }
  %result = tensor.insert_slice %squares into %output[%offset] [4] [1] : tensor<4xi32> into tensor<8xi32>
  return %result : tensor<8xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %offset = arith.constant 1000000000000 : index
  %input = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %output = arith.constant dense<0> : tensor<8xi32>
  %result = call @append(%input, %output, %offset) : (tensor<4xi32>, tensor<8xi32>, index) -> tensor<8xi32>
  %element = tensor.extract %result[%c0] : tensor<8xi32>
  vector.print %element : i32
  return
}
