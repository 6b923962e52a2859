// RUN: %mlir_opt %s --transform-interpreter --verify-diagnostics

module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32) {
    // expected-note @below {{payload op}}
    %y = arith.addi %x, %x : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %sum = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{expected an op with regions, such as a function or a loop, but got 'arith.addi'}}
    transform.hone.merge_blocks %sum : !transform.any_op
    transform.yield
  }
}
