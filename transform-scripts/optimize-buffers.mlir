// From buffer IR to buffer IR that allocates less often, and later.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @hone_optimize_buffers(%target: !transform.any_op {transform.readonly}) {
    %needed = transform.hone.drop_dead_buffers %target : (!transform.any_op) -> !transform.any_op
    %swapping = transform.hone.swap_loop_buffers %target : (!transform.any_op) -> !transform.any_op
    %hoisted = transform.hone.hoist_allocations %target : (!transform.any_op) -> !transform.any_op
    %sunk = transform.hone.sink_allocations %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
