// RUN: %check_rewrite %s drop_dead_loop_cycles

// Both iter_args always hold the argument, so the loop needs neither.
// count: 0 iter_args
func.func @f(%n: index, %v: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %v, %b = %v) -> (i32, i32) {
    vector.print %a : i32
    scf.yield %b, %a : i32, i32
  }
  return %r#1 : i32
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %i4 = arith.constant 4 : i32
  %x = call @f(%c1, %i4) : (index, i32) -> i32
  // prints: 4
  vector.print %x : i32
  // prints: 4
  return
}
