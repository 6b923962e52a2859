// RUN: %check_rewrite %s

// transform.foreach visits live ops when a rewrite on an outer loop rebuilds the inner loop that comes next.
// steps: inline
// may refuse
// at most: 0 iter_args
module {
func.func @print_indices(%count: index, %seed: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %outer = scf.for %i = %c0 to %count step %c1 iter_args(%a = %seed) -> i32 {
    %inner = scf.for %j = %c0 to %count step %c1 iter_args(%b = %a) -> i32 {
      vector.print %j : index
      %next = arith.addi %b, %b : i32
      scf.yield %next : i32
    } {inner}
    scf.yield %inner : i32
  } {outer}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %outer = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    %inner = transform.structured.match attributes {inner} in %root : (!transform.any_op) -> !transform.any_op
    %loops = transform.merge_handles %outer, %inner : !transform.any_op
    transform.foreach %loops : !transform.any_op {
    ^bb0(%loop: !transform.any_op):
      transform.hone.drop_dead_loop_cycles %loop : !transform.any_op
    }
    transform.yield
  }
}
}
