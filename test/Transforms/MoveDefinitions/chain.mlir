// RUN: %check_rewrite %s | FileCheck %s

// The chain that feeds the value moves; its twin, which nobody named, stays.
// CHECK-LABEL: func.func @f
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.muli {{.*}} {moved, seen}
// CHECK-NEXT: vector.print {{.*}} {point}
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.muli
module attributes {transform.with_named_sequence} {
  func.func @f(%x: i32) {
    vector.print %x : i32 {point}
    %a = arith.addi %x, %x : i32
    %b = arith.muli %a, %a {moved} : i32
    %c = arith.addi %x, %x : i32
    %d = arith.muli %c, %x : i32
    vector.print %b : i32
    vector.print %d : i32
    return
  }
  func.func @main() {
    %x = arith.constant 3 : i32
    call @f(%x) : (i32) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {moved} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {point} in %root : (!transform.any_op) -> !transform.any_op
    %value = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    transform.hone.move_definitions %value before %point : !transform.any_value, !transform.any_op
    transform.annotate %op "seen" : !transform.any_op
    transform.yield
  }
}

// prints: 3
// prints: 36
// prints: 18
