// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// A transpose is folded if it or all its readers are in the target. A handle follows a reader that becomes a generic.

!wide = tensor<2x3xi32>
!tall = tensor<3x2xi32>

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @main(
  func.func @main() {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
    %ones = arith.constant dense<1> : !tall
    %init = tensor.empty() : !tall
    // CHECK-NOT: linalg.transpose
    // CHECK: linalg.generic {{.*}} {held, seen}
    %t = linalg.transpose ins(%a : !wide) outs(%init : !tall) permutation = [1, 0] {target}
    %sum = linalg.add {held} ins(%t, %ones : !tall, !tall) outs(%init : !tall) -> !tall
    // CHECK-NOT: linalg.transpose
    // CHECK: linalg.generic {{.*}} {target}
    %u = linalg.transpose ins(%a : !wide) outs(%init : !tall) permutation = [1, 0]
    %product = linalg.mul {target} ins(%u, %sum : !tall, !tall) outs(%init : !tall) -> !tall
    // CHECK: linalg.transpose
    // CHECK-NEXT: linalg.sub
    %v = linalg.transpose ins(%a : !wide) outs(%init : !tall) permutation = [1, 0]
    %r = linalg.sub ins(%product, %v : !tall, !tall) outs(%init : !tall) -> !tall
    // prints: ( ( 1, 16 ), ( 4, 25 ), ( 9, 36 ) )
    %r_vector = vector.transfer_read %r[%c0, %c0], %i0 : !tall, vector<3x2xi32>
    vector.print %r_vector : vector<3x2xi32>
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %held = transform.structured.match attributes {held} in %root : (!transform.any_op) -> !transform.any_op
    transform.hone.fold_data_movement %target : !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.yield
  }
}
