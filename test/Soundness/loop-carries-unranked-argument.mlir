// RUN: %check_rewrite %s

// A loop may carry an unranked function argument through an elementwise op.
// prints: 256
func.func @square_repeatedly(%input: tensor<*xi32>, %count: index) -> tensor<*xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %result = scf.for %i = %c0 to %count step %c1 iter_args(%carried = %input) -> tensor<*xi32> {
    %ranked = tensor.cast %carried : tensor<*xi32> to tensor<4xi32>
    %squares = arith.muli %ranked, %ranked : tensor<4xi32>
    %unranked = tensor.cast %squares : tensor<4xi32> to tensor<*xi32>
    scf.yield %unranked : tensor<*xi32>
  }
  return %result : tensor<*xi32>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %input = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %unranked = tensor.cast %input : tensor<4xi32> to tensor<*xi32>
  %result = call @square_repeatedly(%unranked, %c3) : (tensor<*xi32>, index) -> tensor<*xi32>
  %ranked = tensor.cast %result : tensor<*xi32> to tensor<4xi32>
  %element = tensor.extract %ranked[%c1] : tensor<4xi32>
  vector.print %element : i32
  return
}
