// RUN: %check_rewrite %s | FileCheck %s

// Only the target is lowered, and a handle to it follows its loop.

!row = memref<4xi32>

!strided = memref<2xi32, strided<[2], offset: ?>>
module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @main(
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i0 = arith.constant 0 : i32
    %i3 = arith.constant 3 : i32
    %i5 = arith.constant 5 : i32
    %a = memref.alloca() : !row
    %b = memref.alloca() : memref<2xi32>
    linalg.fill ins(%i3 : i32) outs(%a : !row)
    linalg.fill ins(%i5 : i32) outs(%b : memref<2xi32>)
    %even = memref.subview %a[%c0] [2] [2] : !row to !strided
    %odd = memref.subview %a[%c1] [2] [2] : !row to !strided
    // CHECK: scf.for
    // CHECK: } {held, seen, target}
    memref.copy %b, %even {target, held} : memref<2xi32> to !strided
    // CHECK-NEXT: memref.copy
    memref.copy %odd, %b : !strided to memref<2xi32>
    // prints: ( 5, 3, 5, 3 )
    %a_vector = vector.transfer_read %a[%c0], %i0 : !row, vector<4xi32>
    vector.print %a_vector : vector<4xi32>
    // prints: ( 3, 3 )
    %b_vector = vector.transfer_read %b[%c0], %i0 : memref<2xi32>, vector<2xi32>
    vector.print %b_vector : vector<2xi32>
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %held = transform.structured.match attributes {held} in %root : (!transform.any_op) -> !transform.any_op
    transform.hone.lower_copies %target : !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.yield
  }
}
