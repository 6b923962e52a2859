// RUN: %check_rewrite %s drop_dead_loop_cycles

// The product reduction may go; the sum must keep its init and its operand.
// count: 0 arith.muli
func.func @f(%n: index, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %r:2 = scf.parallel (%k) = (%c0) to (%n) step (%c1) init (%start, %i1) -> (i32, i32) {
    %v = arith.index_cast %k : index to i32
    scf.reduce(%v, %v : i32, i32) {
    ^bb0(%l: i32, %r: i32):
      %s = arith.addi %l, %r : i32
      scf.reduce.return %s : i32
    }, {
    ^bb0(%l: i32, %r: i32):
      %p = arith.muli %l, %r : i32
      scf.reduce.return %p : i32
    }
  }
  return %r#0 : i32
}

func.func @main() {
  %c4 = arith.constant 4 : index
  %i10 = arith.constant 10 : i32
  %x = call @f(%c4, %i10) : (index, i32) -> i32
  vector.print %x : i32
  // prints: 16
  return
}
