// RUN: split-file %s %t
// RUN: %check_rewrite %t/converted.mlir bufferize --no-run | FileCheck %t/converted.mlir --implicit-check-not=test_tensor
// RUN: not %check_rewrite %t/branch.mlir bufferize 2>&1 | FileCheck %t/branch.mlir
// RUN: not %check_rewrite %t/conflict.mlir bufferize 2>&1 | FileCheck %t/conflict.mlir
// RUN: not %check_rewrite %t/outside.mlir 2>&1 | FileCheck %t/outside.mlir

//--- converted.mlir
!t = !test.test_tensor<[4], f32>
// CHECK-LABEL: @callee(
// CHECK-SAME:  !test.test_memref<[4], f32>, %{{.*}}: memref<4xf32>) -> !test.test_memref<[4], f32>
// CHECK-NEXT:  test.dummy_memref_op
func.func @callee(%t: !t, %builtin: tensor<4xf32>) -> !t {
  %result = "test.dummy_tensor_op"(%t) : (!t) -> !t
  return %result : !t
}
// CHECK-LABEL: @caller(
// CHECK-NEXT:  %[[NEW:.*]] = "test.create_memref_op"
// CHECK-NEXT:  %[[RESULT:.*]] = call @callee(%[[NEW]],
// CHECK-NEXT:  return %[[RESULT]]
func.func @caller(%builtin: tensor<4xf32>) -> !t {
  %new = "test.create_tensor_op"() : () -> !t
  %result = call @callee(%new, %builtin) : (!t, tensor<4xf32>) -> !t
  return %result : !t
}

//--- branch.mlir
// CHECK: cannot bufferize 'arith.select': it has no bufferization model for a custom tensor type
!t = !test.test_tensor<[4], f32>
func.func @select(%flag: i1, %a: !t, %b: !t) -> !t {
  %result = arith.select %flag, %a, %b : !t
  return %result : !t
}

//--- conflict.mlir
// CHECK: it may write a tensor of a custom type that is still needed, and such a tensor cannot be copied
!t = !test.test_tensor<[4], f32>
func.func @two_uses(%t: !t) -> (!t, !t) {
  %result = "test.dummy_tensor_op"(%t) : (!t) -> !t
  return %result, %t : !t, !t
}

//--- outside.mlir
// CHECK: cannot change the signature of @callee: a call of it is outside the target; target the module
!t = !test.test_tensor<[4], f32>
func.func @callee(%t: !t) attributes {target} {
  return
}
func.func @caller(%t: !t) {
  call @callee(%t) : (!t) -> ()
  return
}
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %callee = transform.structured.match attributes {target} in %root : (!op) -> !op
    %allocs, %copies = transform.hone.bufferize %callee {bufferize_function_boundaries = true} : (!op) -> (!op, !op)
    transform.yield
  }
}
