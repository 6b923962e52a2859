// Cleans up after software pipelining: drops the stages and offsets that are carried for
// nothing or twice, and lets staging buffers take turns. Tensors stay tensors.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_optimize_buffers(!transform.any_op {transform.readonly})

  transform.named_sequence @hone_clean_up_pipelining(%target: !transform.any_op {transform.readonly}) {
    // Each stage has its own copy of the index computations.
    %functions = transform.structured.match ops{["func.func"]} in %target : (!transform.any_op) -> !transform.any_op
    transform.apply_cse to %functions : !transform.any_op
    transform.hone.drop_dead_loop_cycles %target : !transform.any_op
    transform.include @hone_optimize_buffers failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.yield
  }
}
