// RUN: %check_rewrite %s drop_dead_loop_cycles

// The chase only reads memory and nobody uses it: the load is erased, and never runs on a poison index.
// count: 0 memref.load
// count: 0 arith.muli
// count: 0 ub.poison
func.func @f(%m: memref<4xindex>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i2 = arith.constant 2 : i32
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %i0, %at = %c0) -> (i32, index) {
    %s = arith.addi %sum, %i2 : i32
    %link = memref.load %m[%at] : memref<4xindex>
    %next = arith.muli %link, %link : index
    scf.yield %s, %next : i32, index
  }
  return %r#0 : i32
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloca() : memref<4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4xindex>)
  %x = call @f(%m, %c3) : (memref<4xindex>, index) -> i32
  vector.print %x : i32
  // prints: 6
  return
}
