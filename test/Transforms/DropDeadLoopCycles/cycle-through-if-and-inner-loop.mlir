// RUN: %check_rewrite %s drop_dead_loop_cycles

// The product must go from all three ops; the prints must stay.
// count: 0 arith.muli
func.func @f(%n: index, %go: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%prod = %i1) -> i32 {
    %p = scf.if %go -> i32 {
      %inner = scf.for %j = %c0 to %n step %c1 iter_args(%q = %prod) -> i32 {
        vector.print %j : index
        %t = arith.muli %q, %i3 : i32
        scf.yield %t : i32
      }
      scf.yield %inner : i32
    } else {
      scf.yield %prod : i32
    }
    scf.yield %p : i32
  }
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  call @f(%c1, %true) : (index, i1) -> ()
  // prints: 0
  return
}
