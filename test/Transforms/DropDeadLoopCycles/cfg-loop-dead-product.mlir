// RUN: %check_rewrite %s drop_dead_loop_cycles

// The product's block argument and the arith.muli must go; the counter must stay.
// count: 0 arith.muli
func.func @f(%n: i32) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  cf.br ^loop(%i0, %i1 : i32, i32)
^loop(%k: i32, %prod: i32):
  %next = arith.addi %k, %i1 : i32
  %p = arith.muli %prod, %next : i32
  %more = arith.cmpi slt, %next, %n : i32
  cf.cond_br %more, ^loop(%next, %p : i32, i32), ^done
^done:
  return %next : i32
}

func.func @main() {
  %i3 = arith.constant 3 : i32
  %x = call @f(%i3) : (i32) -> i32
  vector.print %x : i32
  // prints: 3
  return
}
