// RUN: %check_rewrite %s drop_dead_loop_cycles

// The induction variable must stay; the product's iter_arg and the arith.muli must go.
// count: 0 arith.muli
func.func @f(%step: i32) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %r:2 = affine.for %k = 0 to 3 iter_args(%sum = %i0, %prod = %i1) -> (i32, i32) {
    %s = arith.addi %sum, %step : i32
    %p = arith.muli %prod, %s : i32
    affine.yield %s, %p : i32, i32
  }
  return %r#0 : i32
}

func.func @main() {
  %i2 = arith.constant 2 : i32
  %x = call @f(%i2) : (i32) -> i32
  vector.print %x : i32
  // prints: 6
  return
}
