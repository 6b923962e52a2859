// RUN: %mlir_opt %s --transform-interpreter --split-input-file --verify-diagnostics

module attributes {transform.with_named_sequence} {
  func.func @f() {
    // expected-note @below {{payload op}}
    %a = tensor.empty() {a} : tensor<4xi32>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %a_op = transform.structured.match attributes {a} in %root : (!transform.any_op) -> !transform.any_op
    %a = transform.get_result %a_op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{expected a memref}}
    %origins = transform.hone.get_buffer_origins %a : (!transform.any_value) -> !transform.any_value
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f() {
    %a = memref.alloc() {two, three} : memref<4xi32>
    %b = memref.alloc() {two, three} : memref<4xi32>
    %c = memref.alloc() {three} : memref<4xi32>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %two_op = transform.structured.match attributes {two} in %root : (!transform.any_op) -> !transform.any_op
    %two = transform.get_result %two_op[0] : (!transform.any_op) -> !transform.any_value
    %three_op = transform.structured.match attributes {three} in %root : (!transform.any_op) -> !transform.any_op
    %three = transform.get_result %three_op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{got 2 and 3}}
    %answer = transform.hone.compare_allocations %two, %three : (!transform.any_value, !transform.any_value) -> !transform.any_param
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{has no metric 'speed'; expected one of allocs,}}
    %n = transform.hone.measure speed in %root : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%n: index) {
    // expected-note @below {{payload op}}
    %a = memref.alloc(%n) : memref<?xi32>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{the size of an allocation is dynamic}}
    %n = transform.hone.measure peak_bytes in %root : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func @f() {
    %a = memref.alloc() : memref<4xi32>
    %self = func.constant @f : () -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{cannot add an arena argument}}
    %arenas = transform.hone.plan_memory %root {as_argument} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
