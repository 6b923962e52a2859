// Applies compare_allocations once for each scf.for.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %bufferize:2 = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %targets = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %targets : !transform.any_op {
    ^bb0(%target: !transform.any_op):
      %exp = transform.structured.match ops{["linalg.exp"]} in %target : (!transform.any_op) -> !transform.any_op
      %input = transform.get_operand %exp[0] : (!transform.any_op) -> !transform.any_value
      %output = transform.get_operand %exp[1] : (!transform.any_op) -> !transform.any_value
      %answer = transform.hone.compare_allocations %input, %output : (!transform.any_value, !transform.any_value) -> !transform.any_param
    }
    transform.yield
  }
}
