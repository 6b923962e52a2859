// RUN: hone-test-opt %s --transform-interpreter --remarks-filter=hone 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t

// REMARK: the op has no interface model, so its carried values remain
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @with_adapter
  // CHECK-NEXT: "hone_test.repeat"(%arg0)
  // CHECK-NEXT: ^bb0(%[[SUM:[a-z0-9]+]]: i32):
  // CHECK-NEXT: %[[NEXT:.*]] = arith.addi %[[SUM]], %arg1
  // CHECK-NEXT: "hone_test.yield"(%[[NEXT]])
  func.func @with_adapter(%x: i32, %y: i32) -> i32 {
    %r:3 = "hone_test.repeat"(%x, %x, %y) ({
    ^bb0(%product: i32, %sum: i32, %same: i32):
      %p = arith.muli %product, %sum : i32
      %s = arith.addi %sum, %same : i32
      "hone_test.yield"(%p, %s, %same) : (i32, i32, i32) -> ()
    }) : (i32, i32, i32) -> (i32, i32, i32)
    return %r#1 : i32
  }

  // CHECK-LABEL: func.func @without_adapter
  // CHECK-NEXT: "hone_test.opaque_repeat"(%arg0, %arg0, %arg1)
  // CHECK: arith.muli
  func.func @without_adapter(%x: i32, %y: i32) -> i32 {
    %r:3 = "hone_test.opaque_repeat"(%x, %x, %y) ({
    ^bb0(%product: i32, %sum: i32, %same: i32):
      %p = arith.muli %product, %sum : i32
      %s = arith.addi %sum, %same : i32
      "hone_test.yield"(%p, %s, %same) : (i32, i32, i32) -> ()
    }) : (i32, i32, i32) -> (i32, i32, i32)
    return %r#1 : i32
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.hone.drop_dead_loop_cycles %root : !transform.any_op
    transform.yield
  }
}
