// Applies get_definitions once for each scf.for.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %targets = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %targets : !transform.any_op {
    ^bb0(%target: !transform.any_op):
      %add = transform.structured.match ops{["linalg.add"]} in %target : (!transform.any_op) -> !transform.any_op
      %value = transform.get_operand %add[0] : (!transform.any_op) -> !transform.any_value
      %definitions = transform.hone.get_definitions %value : (!transform.any_value) -> !transform.any_value
    }
    transform.yield
  }
}
