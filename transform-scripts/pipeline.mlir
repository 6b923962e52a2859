// From tensor or buffer IR to buffer IR that frees what it allocates, and the stages of that.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_optimize_buffers(!transform.any_op {transform.readonly})
  transform.named_sequence private @hone_lower_ownership(!transform.any_op {transform.readonly})

  // Drops dead computation, and gives each result the destination where it will live.
  transform.named_sequence @hone_find_destinations(%target: !transform.any_op {transform.readonly}) {
    transform.hone.fold_data_movement %target : !transform.any_op
    transform.hone.prepare_tensors %target : !transform.any_op
    transform.hone.drop_dead_loop_cycles %target : !transform.any_op
    %left = transform.hone.eliminate_empty_tensors %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }

  // Converts tensors to buffers, and stops carrying the buffers that loops only pass on.
  transform.named_sequence @hone_bufferize(%target: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize %target : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.hone.drop_dead_loop_cycles %target : !transform.any_op
    transform.yield
  }

  transform.named_sequence @hone_pipeline(%target: !transform.any_op {transform.readonly}) {
    transform.include @hone_lower_ownership failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.include @hone_find_destinations failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.include @hone_bufferize failures(propagate) (%target) : (!transform.any_op) -> ()
    // A producer that sinks below the allocation of its destination can write there.
    %moved = transform.hone.sink_allocations %target : (!transform.any_op) -> !transform.any_op
    %copies = transform.hone.eliminate_copies %target : (!transform.any_op) -> !transform.any_op
    transform.include @hone_optimize_buffers failures(propagate) (%target) : (!transform.any_op) -> ()
    %frees = transform.hone.insert_deallocs %target : (!transform.any_op) -> !transform.any_op
    // These are for the flags and the copies of results that freeing adds.
    transform.hone.drop_dead_loop_cycles %target : !transform.any_op
    %sunk = transform.hone.sink_allocations %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
