// RUN: %mlir_opt %s --split-input-file --verify-diagnostics

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{expects a limit, such as {copies = 0}, for one of allocs, allocs_in_loops, copies,}}
  transform.hone.expect_at_most %root : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{has no option 'copys'; expected one of alias_checks, alloc_calls,}}
  transform.hone.expect_at_most %root {copys = 0} : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{64-bit signless integer attribute whose value is non-negative}}
  transform.hone.expect_at_most %root {copies = -1} : !transform.any_op
}

// -----

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  // expected-error @below {{has no option 'deep'; it takes none}}
  transform.hone.drop_dead_loop_cycles %root {deep} : !transform.any_op
}

// -----

// Attributes with a dialect prefix are not options.
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  transform.hone.drop_dead_loop_cycles %root {test.tag} : !transform.any_op
}
