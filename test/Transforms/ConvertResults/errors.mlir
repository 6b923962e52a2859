// RUN: %mlir_opt %s --transform-interpreter --split-input-file --verify-diagnostics

module attributes {transform.with_named_sequence} {
  func.func @f() {
    // expected-note @below {{payload op}}
    %c0 = arith.constant 0 : index
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{expected a func.func or a module, got 'arith.constant'}}
    transform.hone.convert_results_to_arguments %target : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func private @f() -> tensor<2xi32>
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot convert the results of @f: it has no body}}
    transform.hone.convert_results_to_arguments %target : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func @f(%x: tensor<2xi32> {bufferization.writable = false}, %y: i32) -> tensor<2xi32> {
    return %x : tensor<2xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot donate argument #0 of @f: it is marked bufferization.writable = false}}
    transform.hone.convert_results_to_arguments %target {donated_arguments = [0]} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func @f(%x: tensor<2xi32> {bufferization.writable = false}, %y: i32) -> tensor<2xi32> {
    return %x : tensor<2xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot donate argument #1 of @f: it is not a ranked tensor without an encoding}}
    transform.hone.convert_results_to_arguments %target {donated_arguments = [1]} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func @f(%x: tensor<2xi32> {bufferization.writable = false}, %y: i32) -> tensor<2xi32> {
    return %x : tensor<2xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot donate argument #2 of @f: the function has no such argument}}
    transform.hone.convert_results_to_arguments %target {donated_arguments = [2]} : !transform.any_op
    transform.yield
  }
}
