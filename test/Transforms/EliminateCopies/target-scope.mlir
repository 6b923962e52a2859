// RUN: %check_rewrite %s | FileCheck %s

// Only the copies in the target are erased. The result lists those that remain.

!row = memref<4xi32>

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func @main(
  func.func @main() {
    %c0 = arith.constant 0 : index
    %i3 = arith.constant 3 : i32
    %i4 = arith.constant 4 : i32
    %a = memref.alloca() : !row
    linalg.fill ins(%i3 : i32) outs(%a : !row)
    // CHECK-NOT: memref.copy
    %t = memref.alloc() : !row
    memref.copy %a, %t {target, held} : !row to !row
    // CHECK: memref.load {{.*}} {held, seen}
    %x = memref.load %t[%c0] {held} : !row
    memref.dealloc %t : !row
    // CHECK: memref.copy {{.*}} {no_target}
    %u = memref.alloc() : !row
    memref.copy %a, %u {no_target} : !row to !row
    %y = memref.load %u[%c0] : !row
    memref.dealloc %u : !row
    // CHECK: memref.copy {{.*}} {listed, target}
    %v = memref.alloc() : !row
    memref.copy %a, %v {target} : !row to !row
    linalg.fill ins(%i4 : i32) outs(%a : !row)
    %z = memref.load %v[%c0] : !row
    memref.dealloc %v : !row
    // prints: 3
    vector.print %x : i32
    // prints: 3
    vector.print %y : i32
    // prints: 3
    vector.print %z : i32
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %held = transform.structured.match attributes {held} in %root : (!transform.any_op) -> !transform.any_op
    %result = transform.hone.eliminate_copies %target : (!transform.any_op) -> !transform.any_op
    transform.annotate %result "listed" : !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.yield
  }
}
