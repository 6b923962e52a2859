// RUN: hone-test-opt %s --transform-interpreter --split-input-file --verify-diagnostics

module attributes {transform.with_named_sequence} {
  func.func @f() -> tensor<4xi32> {
    // expected-error @below {{the op's bufferization model left a tensor}}
    %t = "hone_test.stubborn"() : () -> tensor<4xi32>
    return %t : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{failed after editing the payload}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f() -> tensor<4xi32> {
    // expected-note @below {{payload op}}
    %t = "hone_test.stubborn"() ({
      "hone_test.yield"() : () -> ()
    ^second:
      "hone_test.yield"() : () -> ()
    }) : () -> tensor<4xi32>
    return %t : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{its model does not support regions with several blocks}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
