// RUN: %mlir_opt %s --split-input-file --verify-diagnostics

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{has no option 'max_bytes'; expected one of max_buffer_bytes, max_frame_bytes}}
  %allocas = transform.hone.promote_to_stack %root {max_bytes = 1} : (!transform.any_op) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{attribute 'max_buffer_bytes' failed to satisfy constraint}}
  %allocas = transform.hone.promote_to_stack %root {max_buffer_bytes = -1} : (!transform.any_op) -> !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{attribute 'max_frame_bytes' failed to satisfy constraint}}
  %allocas = transform.hone.promote_to_stack %root {max_frame_bytes = "1k"} : (!transform.any_op) -> !transform.any_op
}
