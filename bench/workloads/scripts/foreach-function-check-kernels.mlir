// Applies check_kernel_allocations once for each func.func.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %bufferize:2 = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %targets = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %targets : !transform.any_op {
    ^bb0(%target: !transform.any_op):
      transform.hone.check_kernel_allocations %target : !transform.any_op
    }
    transform.yield
  }
}
