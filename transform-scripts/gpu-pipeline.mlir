// From tensor or buffer IR with mapped scf.forall ops to buffer IR that MLIR's GPU mapping accepts:
// the pipeline, with each buffer of a kernel in private or workgroup memory, and barriers.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  transform.named_sequence @hone_gpu_pipeline(%target: !transform.any_op {transform.readonly}) {
    transform.hone.mark_distinct_arguments %target : !transform.any_op
    transform.include @hone_pipeline failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.hone.assign_memory_spaces %target : !transform.any_op
    %loops = transform.hone.distribute_to_threads %target : (!transform.any_op) -> !transform.any_op
    %arenas = transform.hone.plan_memory %target {storage = "workgroup"} : (!transform.any_op) -> !transform.any_op
    transform.hone.check_kernel_allocations %target : !transform.any_op
    // This is for the flags of the erased frees.
    transform.hone.drop_dead_loop_cycles %target : !transform.any_op
    %barriers = transform.hone.insert_barriers %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
