// RUN: %check_rewrite %s | FileCheck %s
// RUN: %mlir_opt %s --transform-interpreter --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --check-prefix=LOC

// Only the named twin changes. Handles to the block that goes follow it.
// CHECK-LABEL: func.func @named
// CHECK: arith.muli {{.*}} {defines_value, seen}
// CHECK-NOT: arith.muli
// CHECK-LABEL: func.func @twin
// CHECK-COUNT-2: arith.muli
// LOC: arith.muli {{.*}} loc(fused["left", "right"])
module attributes {transform.with_named_sequence} {
  func.func @named(%c: i1, %a: i32, %b: i32) attributes {target} {
    cf.cond_br %c, ^left, ^right
  ^left:
    %x = arith.muli %a, %a : i32 loc("left")
    vector.print %x : i32
    return
  ^right:
    %y = arith.muli %b, %b : i32 loc("right")
    vector.print %y : i32
    return
  }
  func.func @twin(%c: i1, %a: i32, %b: i32) {
    cf.cond_br %c, ^left, ^right
  ^left:
    %x = arith.muli %a, %a : i32 loc("left")
    vector.print %x : i32
    return
  ^right:
    %y = arith.muli %b, %b : i32 loc("right")
    vector.print %y : i32
    return
  }
  func.func @main() {
    %i2 = arith.constant 2 : i32
    %i3 = arith.constant 3 : i32
    %false = arith.constant false
    call @named(%false, %i2, %i3) : (i1, i32, i32) -> ()
    // prints: 9
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %products = transform.structured.match ops{["arith.muli"]} in %f : (!transform.any_op) -> !transform.any_op
    %left, %right = transform.split_handle %products : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %value = transform.get_result %right[0] : (!transform.any_op) -> !transform.any_value
    transform.hone.merge_blocks %f : !transform.any_op
    transform.annotate %right "seen" : !transform.any_op
    %definition = transform.get_defining_op %value : (!transform.any_value) -> !transform.any_op
    transform.annotate %definition "defines_value" : !transform.any_op
    transform.yield
  }
}
