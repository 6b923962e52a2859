// RUN: %mlir_opt %s --transform-interpreter --verify-diagnostics

module attributes {transform.with_named_sequence} {
  func.func @f() -> i32 {
    // expected-note @below {{payload op}}
    %x = arith.constant 0 : i32
    return %x : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{expected a tensor.empty, an op on tensors or an op with regions, got 'arith.constant'}}
    %left = transform.hone.eliminate_empty_tensors %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
