// RUN: %check_rewrite %s

// A concat whose last input has no elements, such as an empty cache, must give valid IR.
// prints: 6
func.func @append(%a: tensor<2xi32>, %none: tensor<0xi32>) -> tensor<2xi32> {
  %sum = arith.addi %a, %a : tensor<2xi32>
  %r = tensor.concat dim(0) %sum, %none : (tensor<2xi32>, tensor<0xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %a = arith.constant dense<[2, 3]> : tensor<2xi32>
  %none = tensor.empty() : tensor<0xi32>
  %r = call @append(%a, %none) : (tensor<2xi32>, tensor<0xi32>) -> tensor<2xi32>
  %x = tensor.extract %r[%c1] : tensor<2xi32>
  vector.print %x : i32
  return
}
