// Cleans up the buffer IR of the sparse compiler, whose loops carry every array of a sparse
// tensor, changed or not. Drops those that never change, and places the frees. Inline the
// insertion functions first: a call hides which arrays it changes.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_optimize_buffers(!transform.any_op {transform.readonly})
  transform.named_sequence private @hone_deallocate(!transform.any_op {transform.readonly})

  transform.named_sequence @hone_clean_up_sparse(%target: !transform.any_op {transform.readonly}) {
    transform.hone.drop_dead_loop_cycles %target : !transform.any_op
    transform.include @hone_optimize_buffers failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.include @hone_deallocate failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.yield
  }
}
