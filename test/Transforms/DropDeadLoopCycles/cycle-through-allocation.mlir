// RUN: %check_rewrite %s drop_dead_loop_cycles

// The size only feeds itself and an unused buffer; both are erased, and nothing allocates with a poison size.
// count: 0 memref.alloc
// count: 0 arith.muli
// count: 0 ub.poison
func.func @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i2 = arith.constant 2 : i32
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %i0, %len = %c1) -> (i32, index) {
    %s = arith.addi %sum, %i2 : i32
    %m = memref.alloc(%len) : memref<?xi32>
    %d = memref.dim %m, %c0 : memref<?xi32>
    %p = arith.muli %d, %c2 : index
    scf.yield %s, %p : i32, index
  }
  return %r#0 : i32
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %x = call @f(%c2) : (index) -> i32
  vector.print %x : i32
  // prints: 4
  return
}
