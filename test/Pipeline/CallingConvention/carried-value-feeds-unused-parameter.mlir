// RUN: %check_rewrite %s

// A carried value that only feeds a parameter which a private callee never reads is dropped.
// steps: drop_dead_loop_cycles
// prints: 0
// prints: 1
// at most: 0 iter_args
func.func private @print_index(%value: index, %unused: index) {
  vector.print %value : index
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%product = %c2) -> index {
    func.call @print_index(%i, %product) : (index, index) -> ()
    %next = arith.muli %product, %product : index
    scf.yield %next : index
  }
  return
}
