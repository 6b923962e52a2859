// RUN: %check_rewrite %s drop_dead_loop_cycles

// The induction variable is unused but must stay; the loop must still print twice.
func.func @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%last = %i0) -> i32 {
    vector.print %i5 : i32
    scf.yield %i7 : i32
  }
  return %r : i32
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %x = call @f(%c2) : (index) -> i32
  // prints: 5
  // prints: 5
  vector.print %x : i32
  // prints: 7
  return
}
