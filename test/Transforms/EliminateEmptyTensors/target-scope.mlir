// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// Only the named empty goes. Handles to its user and to what is left hold.
// CHECK-LABEL: func.func @f
// CHECK-NOT: mine
// CHECK: %[[SLICE:.*]] = tensor.extract_slice %arg1[0] [4] [1]
// CHECK-NEXT: linalg.mul {seen} {{.*}} outs(%[[SLICE]]
// CHECK: %[[TWIN:.*]] = tensor.empty() : tensor<4xi32>
// CHECK-NEXT: linalg.add {{.*}} outs(%[[TWIN]]
module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32>, %d: tensor<8xi32>) -> tensor<8xi32> {
    %e = tensor.empty() {mine} : tensor<4xi32>
    %a = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    %low = tensor.insert_slice %a into %d[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
    %twin = tensor.empty() : tensor<4xi32>
    %b = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%twin : tensor<4xi32>) -> tensor<4xi32>
    %r = tensor.insert_slice %b into %low[4] [4] [1] : tensor<4xi32> into tensor<8xi32>
    return %r : tensor<8xi32>
  }

  func.func @main() {
    %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
    %d = arith.constant dense<0> : tensor<8xi32>
    %r = call @f(%in, %d) : (tensor<4xi32>, tensor<8xi32>) -> tensor<8xi32>
    call @show8(%r) : (tensor<8xi32>) -> ()
    // prints: ( 1, 4, 9, 16, 2, 4, 6, 8 )
    return
  }
  func.func private @show8(%t: tensor<8xi32>) {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
    vector.print %row : vector<8xi32>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %empty = transform.structured.match attributes {mine} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %empty[0] : (!transform.any_op) -> !transform.any_value
    %mul = transform.structured.match ops{["linalg.mul"]} in %root : (!transform.any_op) -> !transform.any_op
    %left = transform.hone.eliminate_empty_tensors %empty : (!transform.any_op) -> !transform.any_op
    %erased = transform.get_defining_op %value : (!transform.any_value) -> !transform.any_op
    %none = transform.merge_handles %left, %empty, %erased : !transform.any_op
    transform.match.operation_empty %none : !transform.any_op
    transform.annotate %mul "seen" : !transform.any_op
    transform.yield
  }
}
