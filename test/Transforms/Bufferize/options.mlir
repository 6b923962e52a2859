// RUN: %mlir_opt %s --split-input-file --allow-unregistered-dialect --transform-interpreter | FileCheck %s

// CHECK: memref.alloc() {alignment = 16 : i64}
// CHECK-NEXT: linalg.copy
module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32> {bufferization.writable = false}, %x: i32, %i: index) -> tensor<4xi32> {
    %u = tensor.insert %x into %t[%i] : tensor<4xi32>
    return %u : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize %root {alignment = 16, memcpy_op = "linalg.copy"} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK: func.func @f(%{{.*}}: memref<4xi32, strided<[?], offset: ?>> {{.*}} -> memref<4xi32>
module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32> {bufferization.writable = false}, %x: i32, %i: index) -> tensor<4xi32> {
    %u = tensor.insert %x into %t[%i] : tensor<4xi32>
    return %u : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize layout{InferLayoutMap} %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK: func.func @f(%{{.*}}: tensor<4xi32>
// CHECK: bufferization.to_buffer %{{.*}} read_only
// CHECK: memref.copy
module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32> {bufferization.writable = false}, %x: i32, %i: index) -> tensor<4xi32> {
    %u = tensor.insert %x into %t[%i] : tensor<4xi32>
    return %u : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize %root {bufferize_function_boundaries = false} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK: tensor.insert {{.*}} {__inplace_operands_attr__ = ["none", "false", "none"]}
module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32> {bufferization.writable = false}, %x: i32, %i: index) -> tensor<4xi32> {
    %u = tensor.insert %x into %t[%i] : tensor<4xi32>
    return %u : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize %root {test_analysis_only = true} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK: %[[T:.*]] = bufferization.to_tensor
// CHECK: "other.op"(%[[T]])
// CHECK: memref.copy
module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32>, %x: i32, %i: index) -> tensor<4xi32> {
    %u = "other.op"(%t) : (tensor<4xi32>) -> tensor<4xi32>
    %v = tensor.insert %x into %u[%i] : tensor<4xi32>
    return %v : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize %root {allow_unknown_ops = true} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// An external function may write to its argument, unless it says otherwise.
// CHECK: %[[GLOBAL:.*]] = memref.get_global
// CHECK-NEXT: call @reads(%[[GLOBAL]])
// CHECK: memref.copy
// CHECK-NEXT: call @unknown
module attributes {transform.with_named_sequence} {
  func.func private @reads(tensor<4xi32> {bufferization.access = "read"})
  func.func private @unknown(tensor<4xi32>)
  func.func @f() {
    %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
    call @reads(%t) : (tensor<4xi32>) -> ()
    call @unknown(%t) : (tensor<4xi32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// Memory spaces pass through calls; encodings are dropped.
// CHECK: func.func private @id(%{{.*}}: memref<4xi32, 1>) -> memref<4xi32, 1>
// CHECK-NOT: memref.copy
// CHECK: return %{{.*}} : memref<4xi32, 1>
module attributes {transform.with_named_sequence} {
  func.func private @id(%t: tensor<4xi32, "tag">) -> tensor<4xi32, "tag"> {
    return %t : tensor<4xi32, "tag">
  }
  func.func @f(%go: i1) -> tensor<4xi32, "tag"> {
    %a = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xi32, "tag">
    %b = call @id(%a) : (tensor<4xi32, "tag">) -> tensor<4xi32, "tag">
    return %b : tensor<4xi32, "tag">
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
