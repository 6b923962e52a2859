module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_cpu_pipeline(!transform.any_op {transform.readonly})

  // Only upstream ops: tiles each ReLU, and fuses its producers into the loops.
  transform.named_sequence @tile(%module: !transform.any_op {transform.readonly}) {
    %relus = transform.structured.match ops{["linalg.map"]} in %module : (!transform.any_op) -> !transform.any_op
    %tiles, %rows, %columns = transform.structured.fuse %relus tile_sizes [32, 32]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }

  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    transform.include @tile failures(propagate) (%module) : (!transform.any_op) -> ()
    %kernel = transform.structured.match attributes {sym_name = "two_heads"} in %module : (!transform.any_op) -> !transform.any_op
    transform.include @hone_cpu_pipeline failures(propagate) (%module) : (!transform.any_op) -> ()
    transform.hone.expect_at_most %kernel {copies = 0, allocs_in_loops = 0} : !transform.any_op
    transform.yield
  }
}
