// RUN: %check_rewrite %s

// A tensor that an async.execute reads is not overwritten before the region's token is awaited.
// at most: 0 linalg\.mul ins\((%\w+), \1 [^)]*\) outs\(\1 
func.func @main() {
  %c0 = arith.constant 0 : index
  %input = arith.constant dense<[3, 4, 5, 6]> : tensor<4xi32>
  %first_empty = tensor.empty() : tensor<4xi32>
  %sums = linalg.add ins(%input, %input : tensor<4xi32>, tensor<4xi32>) outs(%first_empty : tensor<4xi32>) -> tensor<4xi32>
  %ready = async.runtime.create : !async.token
  %done = async.execute [%ready] {
    %sum = tensor.extract %sums[%c0] : tensor<4xi32>
    vector.print %sum : i32
    async.yield
  }
  %second_empty = tensor.empty() : tensor<4xi32>
  %squares = linalg.mul ins(%sums, %sums : tensor<4xi32>, tensor<4xi32>) outs(%second_empty : tensor<4xi32>) -> tensor<4xi32>
  async.runtime.set_available %ready : !async.token
  async.await %done : !async.token
  %square = tensor.extract %squares[%c0] : tensor<4xi32>
  vector.print %square : i32
  return
}
