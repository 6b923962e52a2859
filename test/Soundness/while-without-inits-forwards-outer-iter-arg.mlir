// RUN: %check_rewrite %s

// An scf.while with no init may forward a tensor that the loop around it carries.
// prints: 4
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  %ones = arith.constant dense<1> : tensor<4xi32>
  %result = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %ones) -> tensor<4xi32> {
    %doubled = scf.while : () -> tensor<4xi32> {
      %element = tensor.extract %carried[%c0] : tensor<4xi32>
      %next = arith.addi %element, %element : i32
      %updated = tensor.insert %next into %carried[%c0] : tensor<4xi32>
      scf.condition(%false) %updated : tensor<4xi32>
    } do {
    ^bb0(%unused: tensor<4xi32>):
      scf.yield
    }
    scf.yield %doubled : tensor<4xi32>
  }
  %first = tensor.extract %result[%c0] : tensor<4xi32>
  vector.print %first : i32
  return
}
