// RUN: %mlir_opt %s --split-input-file --transform-interpreter --verify-diagnostics

module attributes {transform.with_named_sequence} {
  // expected-remark @below {{definition}}
  // expected-note @below {{value handle points to}}
  func.func @f(%t: tensor<4xi32>, %go: i1, %n: index, %m: index, %x: i32) -> tensor<2xi32> {
    %e = tensor.empty() : tensor<4xi32>
    %maybe = arith.select %go, %t, %e : tensor<4xi32>
    %r = scf.for %i = %n to %m step %n iter_args(%p = %maybe) -> tensor<4xi32> {
      %first = tensor.insert %x into %p[%i] : tensor<4xi32>
      // expected-remark @below {{definition}}
      // expected-note @below {{value handle points to}}
      %second = tensor.insert %x into %first[%n] : tensor<4xi32>
      scf.yield %second : tensor<4xi32>
    }
    %s = tensor.extract_slice %r[0] [2] [1] {asked} : tensor<4xi32> to tensor<2xi32>
    return %s : tensor<2xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {asked} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    %found = transform.hone.get_definitions %value : (!transform.any_value) -> !transform.any_value
    transform.debug.emit_remark_at %found, "definition" : !transform.any_value
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f() {
    // expected-note @below {{payload op}}
    %m = memref.alloc() {asked} : memref<4xi32>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {asked} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    // expected-error @below {{expected a tensor; for a memref, use transform.hone.get_buffer_origins}}
    %found = transform.hone.get_definitions %value : (!transform.any_value) -> !transform.any_value
    transform.debug.emit_remark_at %found, "definition" : !transform.any_value
    transform.yield
  }
}
