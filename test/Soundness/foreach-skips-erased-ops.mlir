// RUN: %check_rewrite %s

// transform.foreach skips an op that an earlier iteration erased, and returns the ops that later ones rebuilt.
// steps: inline
// at most: 0 iter_args
// at least: 2 visited
module {
  func.func @f(%count: index, %seed: i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %outer = scf.for %i = %c0 to %count step %c1 iter_args(%a = %seed) -> i32 {
      %printing = scf.for %j = %c0 to %count step %c1 iter_args(%b = %a) -> i32 {
        vector.print %j : index
        %next = arith.addi %b, %b : i32
        scf.yield %next : i32
      } {first}
      %dead = scf.for %j = %c0 to %count step %c1 iter_args(%b = %printing) -> i32 {
        %next = arith.addi %b, %b : i32
        scf.yield %next : i32
      } {third}
      scf.yield %dead : i32
    } {second}
    return
  }
  module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
      %first = transform.structured.match attributes {first} in %root : (!transform.any_op) -> !transform.any_op
      %second = transform.structured.match attributes {second} in %root : (!transform.any_op) -> !transform.any_op
      %third = transform.structured.match attributes {third} in %root : (!transform.any_op) -> !transform.any_op
      %loops = transform.merge_handles %first, %second, %third : !transform.any_op
      %visited = transform.foreach %loops : !transform.any_op -> !transform.any_op {
      ^bb0(%loop: !transform.any_op):
        transform.hone.drop_dead_loop_cycles %loop : !transform.any_op
        transform.yield %loop : !transform.any_op
      }
      transform.annotate %visited "visited" : !transform.any_op
      transform.yield
    }
  }
}
