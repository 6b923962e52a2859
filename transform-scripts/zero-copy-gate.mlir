// A gate for CI: runs the pipeline, and fails with the reason for each copy that is left.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  transform.named_sequence @hone_zero_copy_gate(%target: !transform.any_op {transform.readonly}) {
    transform.include @hone_pipeline failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.hone.expect_at_most %target {copies = 0} : !transform.any_op
    transform.yield
  }
}
