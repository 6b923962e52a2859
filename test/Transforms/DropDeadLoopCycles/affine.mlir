// RUN: %check_rewrite %s drop_dead_loop_cycles | FileCheck %s

// count: 0 arith.muli
// CHECK: affine.parallel {{.*}} reduce ("addi") -> (i64)
// CHECK: affine.if {{.*}} -> i64 {
// CHECK: affine.for {{.*}} -> (i64)
func.func @f(%v: i64) {
  %r:2 = affine.parallel (%i) = (0) to (4) reduce ("muli", "addi") -> (i64, i64) {
    %n = arith.index_cast %i : index to i64
    %s:2 = affine.if affine_set<(d) : (d - 2 >= 0)>(%i) -> (i64, i64) {
      %p = arith.muli %n, %v : i64
      affine.yield %p, %n : i64, i64
    } else {
      affine.yield %n, %v : i64, i64
    }
    affine.yield %s#0, %s#1 : i64, i64
  }
  vector.print %r#1 : i64
  // prints: 25

  // The body never runs, and stays valid.
  %t:2 = affine.for %i = 0 to 0 iter_args(%a = %v, %b = %v) -> (i64, i64) {
    vector.print %a : i64
    %n = arith.index_cast %i : index to i64
    %p = arith.muli %b, %b : i64
    affine.yield %n, %p : i64, i64
  }
  return
}

func.func @main() {
  %i10 = arith.constant 10 : i64
  call @f(%i10) : (i64) -> ()
  return
}
