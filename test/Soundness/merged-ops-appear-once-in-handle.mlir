// RUN: %check_rewrite %s

// A handle to two loops that merge_blocks unites holds the surviving loop once, so that a consuming op can take it.
// steps: inline
// at most: 0 scf\.for
module {
func.func @print_twice(%condition: i1, %a: i32, %b: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  cf.cond_br %condition, ^left, ^right
^left:
  scf.for %i = %c0 to %c2 step %c1 {
    vector.print %a : i32
  }
  return
^right:
  scf.for %i = %c0 to %c2 step %c1 {
    vector.print %b : i32
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %loops = transform.structured.match ops{["scf.for"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.hone.merge_blocks %function : !transform.any_op
    transform.loop.unroll %loops {factor = 2} : !transform.any_op
    transform.yield
  }
}
}
