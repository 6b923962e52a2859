// RUN: %check_rewrite %s drop_dead_loop_cycles

// The product is never used: its iter_arg and the arith.muli must go, the sum must stay.
// count: 0 arith.muli
func.func @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %i0, %prod = %i1) -> (i32, i32) {
    %s = arith.addi %sum, %i2 : i32
    %p = arith.muli %prod, %s : i32
    scf.yield %s, %p : i32, i32
  }
  return %r#0 : i32
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %x = call @f(%c3) : (index) -> i32
  vector.print %x : i32
  // prints: 6
  return
}
