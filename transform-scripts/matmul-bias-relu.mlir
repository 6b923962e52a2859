// Tiles each matmul that is followed by two elementwise ops, such as a bias and a ReLU, and
// computes all three tile by tile. From tensor IR to buffer IR. Fails if the loops copy or allocate.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  // Succeeds if `%op` has one user, which is elementwise, and yields that user.
  transform.named_sequence private @hone_match_elementwise_user(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // An op on buffers must fail here: the next matcher would read past its results.
    %result = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    %user = transform.match.structured %op : (!transform.any_op) -> !transform.any_op {
    ^bb0(%producer: !transform.any_op):
      %single = transform.match.structured.result %producer[0] {single} : (!transform.any_op) -> !transform.any_op
      transform.match.structured.yield %single : !transform.any_op
    }
    transform.match.structured %user : !transform.any_op {
    ^bb0(%consumer: !transform.any_op):
      transform.match.structured.dim %consumer[all] {parallel} : !transform.any_op
      transform.match.structured.yield
    }
    transform.yield %user : !transform.any_op
  }

  transform.named_sequence private @hone_match_matmul_bias_relu(%matmul: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %matmul ["linalg.matmul"] : !transform.any_op
    %bias = transform.include @hone_match_elementwise_user failures(propagate) (%matmul) : (!transform.any_op) -> !transform.any_op
    %relu = transform.include @hone_match_elementwise_user failures(propagate) (%bias) : (!transform.any_op) -> !transform.any_op
    transform.yield %relu : !transform.any_op
  }

  transform.named_sequence @hone_fuse_matmul_bias_relu(%target: !transform.any_op {transform.readonly}) {
    %relus = transform.collect_matching @hone_match_matmul_bias_relu in %target : (!transform.any_op) -> !transform.any_op
    %loops = transform.foreach %relus : !transform.any_op -> !transform.any_op {
    ^bb0(%relu: !transform.any_op):
      %tiled, %rows, %columns = transform.structured.fuse %relu tile_sizes [32, 32]
          : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
      transform.yield %rows : !transform.any_op
    }
    transform.include @hone_pipeline failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.hone.expect_at_most %loops {copies = 0, allocs_in_loops = 0} : !transform.any_op
    transform.yield
  }
}
