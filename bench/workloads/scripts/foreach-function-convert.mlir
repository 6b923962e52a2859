// Applies convert_results_to_arguments once for each func.func.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %targets = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %targets : !transform.any_op {
    ^bb0(%target: !transform.any_op):
      transform.hone.convert_results_to_arguments %target : !transform.any_op
    }
    transform.yield
  }
}
