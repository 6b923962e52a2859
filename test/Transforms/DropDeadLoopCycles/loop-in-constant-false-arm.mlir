// RUN: %check_rewrite %s drop_dead_loop_cycles

// The only caller passes false; the IR in the arm that never runs must stay valid.
func.func private @f(%go: i1, %n: index, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i4 = arith.constant 4 : i32
  %r = scf.if %go -> i32 {
    %l = scf.for %k = %c0 to %n step %c1 iter_args(%v = %start) -> i32 {
      vector.print %v : i32
      %next = arith.addi %v, %i1 : i32
      scf.yield %next : i32
    }
    scf.yield %l : i32
  } else {
    scf.yield %i4 : i32
  }
  return %r : i32
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %false = arith.constant false
  %x = call @f(%false, %c2, %i1) : (i1, index, i32) -> i32
  vector.print %x : i32
  // prints: 4
  return
}
