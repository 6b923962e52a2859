// RUN: %check_rewrite %s eliminate_empty_tensors --allow-leaks | FileCheck %s

// Only one input of the sum can be computed in its destination.
// CHECK-LABEL: func @f(
// CHECK: linalg.mul {{.*}} outs(%arg1 :
// CHECK: linalg.fill {{.*}} outs(%{{[0-9]+}} :
// count: 1 tensor.empty
func.func @f(%t: tensor<2xi32>, %out: tensor<2xi32>) -> tensor<2xi32> {
  %one = arith.constant 1 : i32
  %e = tensor.empty() : tensor<2xi32>
  %square = linalg.mul ins(%t, %t : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %other = tensor.empty() : tensor<2xi32>
  %ones = linalg.fill ins(%one : i32) outs(%other : tensor<2xi32>) -> tensor<2xi32>
  %r = linalg.add ins(%square, %ones : tensor<2xi32>, tensor<2xi32>) outs(%out : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @main
func.func @main() {
  %c1 = arith.constant 1 : index
  %in = arith.constant dense<[2, 3]> : tensor<2xi32>
  %r = call @f(%in, %in) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %last = tensor.extract %r[%c1] : tensor<2xi32>
  vector.print %last : i32
  // prints: 10
  return
}
