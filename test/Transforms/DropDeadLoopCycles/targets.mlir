// RUN: %check_rewrite %s | FileCheck %s
// RUN: %mlir_opt %s --transform-interpreter --remarks-filter=hone 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Only the named twin changes. Afterwards its handles still unroll it, and name
// its results.
// CHECK: arith.constant {unchanged} 1
// CHECK: scf.for {{.*}} -> (index) {
// CHECK-NOT: arith.muli
// CHECK-COUNT-2: arith.addi
// CHECK: } {sum, target}
// CHECK: scf.for {{.*}} -> (index, index, index) {
// CHECK: arith.muli

// REMARK: dropped carried value #0, which nothing needs
// REMARK: carried value #1 changes and is needed; used by 'vector.print'
// REMARK: dropped carried value #2, which equals another value
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %a:3 = scf.for %k = %c0 to %c4 step %c1 iter_args(%dead = %c1, %sum = %c0, %same = %c1)
        -> (index, index, index) {
      %p = arith.muli %dead, %k : index
      %s = arith.addi %sum, %same : index
      scf.yield %p, %s, %same : index, index, index
    } {target}
    vector.print %a#1 : index
    // prints: 4
    %b:3 = scf.for %k = %c0 to %c4 step %c1 iter_args(%dead = %c1, %sum = %c0, %same = %c1)
        -> (index, index, index) {
      %p = arith.muli %dead, %k : index
      %s = arith.addi %sum, %same : index
      scf.yield %p, %s, %same : index, index, index
    } {twin}
    vector.print %b#1 : index
    // prints: 4
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %dead = transform.get_result %loop[0] : (!transform.any_op) -> !transform.any_value
    %sum = transform.get_result %loop[1] : (!transform.any_op) -> !transform.any_value
    %same = transform.get_result %loop[2] : (!transform.any_op) -> !transform.any_value
    transform.hone.drop_dead_loop_cycles %loop : !transform.any_op
    %dead_op = transform.get_defining_op %dead : (!transform.any_value) -> !transform.any_op
    transform.annotate %dead_op "dead" : !transform.any_op
    %sum_op = transform.get_defining_op %sum : (!transform.any_value) -> !transform.any_op
    transform.annotate %sum_op "sum" : !transform.any_op
    %same_op = transform.get_defining_op %same : (!transform.any_value) -> !transform.any_op
    transform.annotate %same_op "unchanged" : !transform.any_op
    transform.loop.unroll %loop {factor = 2} : !transform.any_op
    transform.yield
  }
}
