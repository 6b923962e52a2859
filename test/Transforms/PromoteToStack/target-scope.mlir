// RUN: %check_rewrite %s | FileCheck %s

// Only the target moves, and a handle follows it.

!row = memref<4xi32>

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @main(
  func.func @main() {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i2 = arith.constant 2 : i32
    // CHECK: memref.alloca() {alignment = 16 : i64, held, listed, seen, target}
    // CHECK: memref.alloc() : memref<4xi32>
    %t = memref.alloc() : !row
    %u = memref.alloc() {held, target} : !row
    linalg.fill ins(%i2 : i32) outs(%t : !row)
    linalg.add ins(%t, %t : !row, !row) outs(%u : !row)
    // prints: ( 4, 4, 4, 4 )
    %u_vector = vector.transfer_read %u[%c0], %i0 : !row, vector<4xi32>
    vector.print %u_vector : vector<4xi32>
    // CHECK: memref.dealloc
    // CHECK-NOT: memref.dealloc
    memref.dealloc %t : !row
    memref.dealloc %u : !row
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %held = transform.structured.match attributes {held} in %root : (!transform.any_op) -> !transform.any_op
    %result = transform.hone.promote_to_stack %target : (!transform.any_op) -> !transform.any_op
    transform.annotate %result "listed" : !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.yield
  }
}
