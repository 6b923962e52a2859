// RUN: %check_rewrite %s drop_dead_loop_cycles

// The product feeds neither the condition nor a used result: it must go from both regions.
// count: 0 arith.muli
func.func @f(%n: i32) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %r:2 = scf.while (%k = %i0, %prod = %i1) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %k, %n : i32
    scf.condition(%more) %prod, %k : i32, i32
  } do {
  ^bb0(%prod: i32, %k: i32):
    %next = arith.addi %k, %i1 : i32
    %p = arith.muli %prod, %next : i32
    scf.yield %next, %p : i32, i32
  }
  return %r#1 : i32
}

func.func @main() {
  %i3 = arith.constant 3 : i32
  %x = call @f(%i3) : (i32) -> i32
  vector.print %x : i32
  // prints: 3
  return
}
