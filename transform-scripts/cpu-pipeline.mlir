// From tensor or buffer IR to buffer IR for LLVM on a CPU: the pipeline, with small buffers on the
// stack, alias information, and no copy through the runtime library.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  transform.named_sequence @hone_cpu_pipeline(%target: !transform.any_op {transform.readonly}) {
    // Marks what the ABI says of tensor arguments, while they are still tensors.
    transform.hone.assume_distinct_buffers %target : !transform.any_op
    transform.include @hone_pipeline failures(propagate) (%target) : (!transform.any_op) -> ()
    %allocas = transform.hone.promote_to_stack %target : (!transform.any_op) -> !transform.any_op
    transform.hone.assume_distinct_buffers %target : !transform.any_op
    transform.hone.lower_copies %target : !transform.any_op
    // These are for the flags of the erased frees, and the loops of the copies.
    transform.hone.drop_dead_loop_cycles %target : !transform.any_op
    %sunk = transform.hone.sink_allocations %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
