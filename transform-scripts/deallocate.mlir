// From buffer IR to the same IR with its frees, simplified and lowered.
module attributes {transform.with_named_sequence} {
  // Turns the deallocs and clones that the input has into plain memref ops.
  transform.named_sequence @hone_lower_ownership(%target: !transform.any_op {transform.readonly}) {
    %undecided = transform.hone.simplify_deallocs %target : (!transform.any_op) -> !transform.any_op
    %clones = transform.hone.lower_deallocs %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }

  transform.named_sequence @hone_deallocate(%target: !transform.any_op {transform.readonly}) {
    transform.include @hone_lower_ownership failures(propagate) (%target) : (!transform.any_op) -> ()
    %frees = transform.hone.insert_deallocs %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
