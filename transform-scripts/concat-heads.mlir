// Tiles the heads of each tensor.concat by rows, and computes them in their parts of the
// result. From tensor IR to buffer IR. Fails if a function with such a concat copies.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  // Succeeds if `%head` can be tiled by rows and has one user, and yields that user.
  transform.named_sequence private @hone_match_user_of_rows(%head: !transform.any_op {transform.readonly}) -> !transform.any_op {
    // An op on buffers must fail here: the next matcher would read past its results.
    %result = transform.get_result %head[0] : (!transform.any_op) -> !transform.any_value
    %user = transform.match.structured %head : (!transform.any_op) -> !transform.any_op {
    ^bb0(%op: !transform.any_op):
      transform.match.structured.dim %op[0] {parallel} : !transform.any_op
      %single = transform.match.structured.result %op[0] {single} : (!transform.any_op) -> !transform.any_op
      transform.match.structured.yield %single : !transform.any_op
    }
    transform.yield %user : !transform.any_op
  }

  transform.named_sequence private @hone_match_head(%head: !transform.any_op {transform.readonly}) -> !transform.any_op {
    %user = transform.include @hone_match_user_of_rows failures(propagate) (%head) : (!transform.any_op) -> !transform.any_op
    transform.match.operation_name %user ["tensor.concat"] : !transform.any_op
    transform.yield %head : !transform.any_op
  }

  transform.named_sequence @hone_concat_heads(%target: !transform.any_op {transform.readonly}) {
    %heads = transform.collect_matching @hone_match_head in %target : (!transform.any_op) -> !transform.any_op
    %functions = transform.get_parent_op %heads {isolated_from_above} : (!transform.any_op) -> !transform.any_op
    %tiled, %loops = transform.structured.tile_using_forall %heads tile_sizes [32] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.include @hone_pipeline failures(propagate) (%target) : (!transform.any_op) -> ()
    transform.hone.expect_at_most %functions {copies = 0} : !transform.any_op
    transform.yield
  }
}
