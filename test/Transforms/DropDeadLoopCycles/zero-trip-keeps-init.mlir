// RUN: %check_rewrite %s drop_dead_loop_cycles

// The block argument is unused, but the result is the init for zero iterations and the yielded value otherwise.
func.func @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%unused = %i1) -> i32 {
    scf.yield %i2 : i32
  }
  return %r : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %x = call @f(%c0) : (index) -> i32
  vector.print %x : i32
  // prints: 1
  %y = call @f(%c2) : (index) -> i32
  vector.print %y : i32
  // prints: 2
  return
}
