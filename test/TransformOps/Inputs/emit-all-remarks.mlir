module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    transform.include @hone_pipeline failures(propagate) (%module) : (!transform.any_op) -> ()
    transform.hone.expect_at_most %module {allocs = 0, copies = 0, alias_checks = 0, carried_values = 0} : !transform.any_op
    transform.yield
  }
}
