// RUN: %mlir_opt %s --split-input-file --allow-unregistered-dialect --transform-interpreter --verify-diagnostics

module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32>) {
    // expected-note @below {{payload op}}
    "other.op"(%t) : (tensor<4xi32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{cannot bufferize 'other.op': it has no bufferization model; lower it first, or set allow_unknown_ops}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
    // expected-note @below {{payload op}}
    %u = arith.addi %t, %t : tensor<4xi32>
    return %u : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{run transform.hone.prepare_tensors first}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func private @f(tensor<4xi32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>)
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{a tensor is sparse; run the sparsifier first}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func private @f(tensor<4x!other.type>)
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{a memref cannot hold !other.type}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func private @g(tensor<4xi32>)
  func.func @f() {
    // expected-note @below {{payload op}}
    %g = func.constant @g : (tensor<4xi32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{it takes the address of a function with tensors}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32>) {
    // expected-note @below {{payload op}}
    "other.br"(%t)[^next] : (tensor<4xi32>) -> ()
  ^next(%u: tensor<4xi32>):
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{only a branch that forwards all block arguments can pass buffers}}
    %allocs, %copies = transform.hone.bufferize %root {allow_unknown_ops = true} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32>, %d: tensor<4xi32> {bufferization.writable = false}) -> tensor<4xi32> {
    // expected-note @below {{payload op}}
    %u = bufferization.materialize_in_destination %t in %d : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    return %u : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{it must write in place, but 'bufferization.materialize_in_destination' would overwrite an argument that is read-only}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
    // expected-note @below {{payload op}}
    return %t : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.return"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{it is part of the op around it; target that op}}
    %allocs, %copies = transform.hone.bufferize %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func private @g(tensor<4xi32>) attributes {mine}
  func.func @f(%t: tensor<4xi32>) {
    // expected-note @below {{payload op}}
    call @g(%t) : (tensor<4xi32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {mine} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{cannot change the signature of @g: a call of it is outside the target}}
    %allocs, %copies = transform.hone.bufferize %op {bufferize_function_boundaries = true} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expects memcpy_op to be "memref.copy" or "linalg.copy"}}
    %allocs, %copies = transform.hone.bufferize %root {memcpy_op = "copy"} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expects alignment to be 0 or a power of two}}
    %allocs, %copies = transform.hone.bufferize %root {alignment = 3} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  ml_program.global private mutable @state : tensor<4xi32>
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{cannot bufferize 'ml_program.global': it has no initial value}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  ml_program.global private mutable @state(dense<4> : tensor<4xi32>) : tensor<4xi32>
  func.func @f() -> tensor<4xi32> attributes {mine} {
    // expected-note @below {{payload op}}
    %t = ml_program.global_load @state : tensor<4xi32>
    return %t : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {mine} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{a global and all its users must be in the target and have a bufferization model}}
    %allocs, %copies = transform.hone.bufferize %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%buffer: !test.test_memref<[4], f32>, %i: index) -> f32 {
    // expected-note @below {{payload op}}
    %t = bufferization.to_tensor %buffer : !test.test_memref<[4], f32> to tensor<4xf32>
    %x = tensor.extract %t[%i] : tensor<4xf32>
    return %x : f32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{cannot bufferize 'bufferization.to_tensor': it has no bufferization model}}
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  %c0 = arith.constant 0 : index
  // expected-note @below {{payload op}}
  %element = tensor.extract %empty[%c0] : tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.empty"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{it comes before the definition of a tensor that it uses, in a graph region}}
    %allocs, %copies = transform.hone.bufferize %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
