// Runs the pipeline, and packs the temporaries of each public function and its private callees
// into one allocation. From tensor IR to buffer IR.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  transform.named_sequence @hone_single_arena(%target: !transform.any_op {transform.readonly}) {
    transform.include @hone_pipeline failures(propagate) (%target) : (!transform.any_op) -> ()
    // With {as_argument}, the caller passes the arena.
    %arenas = transform.hone.plan_memory %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
