// From tensor IR to buffer IR whose callers provide all memory. It changes the ABI: results become
// arguments, and each entry function takes one arena.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  transform.named_sequence @hone_static_pipeline(%target: !transform.any_op {transform.readonly}) {
    // These show which results update an argument.
    transform.hone.fold_data_movement %target : !transform.any_op
    transform.hone.prepare_tensors %target : !transform.any_op
    // Private functions stay on tensors, where a result can go to a slice of the caller's buffer.
    transform.hone.convert_results_to_arguments %target {entry_points_only} : !transform.any_op
    transform.include @hone_pipeline failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.hone.convert_results_to_arguments %target : !transform.any_op
    transform.hone.lower_copies %target : !transform.any_op
    // A result holds temporaries until it is filled.
    %sunk = transform.hone.sink_allocations %target : (!transform.any_op) -> !transform.any_op
    %arenas = transform.hone.plan_memory %target {storage = "argument"} : (!transform.any_op) -> !transform.any_op
    // These are for the flags of the erased frees, and the allocations that remain.
    transform.hone.drop_dead_loop_cycles %target : !transform.any_op
    %remaining = transform.hone.sink_allocations %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
