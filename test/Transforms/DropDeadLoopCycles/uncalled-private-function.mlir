// RUN: %check_rewrite %s drop_dead_loop_cycles --no-run | FileCheck %s

// CHECK: scf.for %{{.*}} = %c0 to %arg0 step %c1 iter_args
// Nothing calls the function, but its IR must stay valid: the loop still needs its bound.
func.func private @f(%n: index, %m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%v = %i1) -> i32 {
    memref.store %v, %m[%k] : memref<4xi32>
    %next = arith.addi %v, %i1 : i32
    scf.yield %next : i32
  }
  return
}
