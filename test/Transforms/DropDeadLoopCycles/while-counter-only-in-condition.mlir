// RUN: %check_rewrite %s drop_dead_loop_cycles

// The counter decides the trip count and must stay although its result is unused.
func.func @f(%n: i32) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i5 = arith.constant 5 : i32
  %r:2 = scf.while (%k = %i0, %sum = %i0) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %k, %n : i32
    scf.condition(%more) %k, %sum : i32, i32
  } do {
  ^bb0(%k: i32, %sum: i32):
    %next = arith.addi %k, %i1 : i32
    %s = arith.addi %sum, %i5 : i32
    scf.yield %next, %s : i32, i32
  }
  return %r#1 : i32
}

func.func @main() {
  %i3 = arith.constant 3 : i32
  %x = call @f(%i3) : (i32) -> i32
  vector.print %x : i32
  // prints: 15
  return
}
