// RUN: %check_rewrite %s drop_dead_loop_cycles --no-run | FileCheck %s

// CHECK-LABEL: func.func @never_returns
// CHECK: scf.while : () -> ()
func.func @never_returns(%x: i32) {
  %true = arith.constant true
  %r = scf.while (%a = %x) : (i32) -> i32 {
    scf.condition(%true) %a : i32
  } do {
  ^bb0(%a: i32):
    %p = arith.muli %a, %a : i32
    scf.yield %p : i32
  }
  return
}

// CHECK-LABEL: func.func @reduction_prints
// CHECK: vector.print
func.func @reduction_prints(%n: index) {
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%k) = (%c1) to (%n) step (%c1) init (%n) -> index {
    scf.reduce(%k : index) {
    ^bb0(%a: index, %b: index):
      vector.print %a : index
      scf.reduce.return %b : index
    }
  }
  return
}

// CHECK-LABEL: func.func @feeds_only_dead_values
// CHECK-NEXT: return
func.func @feeds_only_dead_values(%n: index) {
  %c1 = arith.constant 1 : index
  %a = scf.for %k = %c1 to %n step %c1 iter_args(%x = %n) -> index {
    %p = arith.muli %x, %k : index
    scf.yield %p : index
  }
  %b = scf.for %k = %c1 to %a step %c1 iter_args(%x = %a) -> index {
    scf.yield %k : index
  }
  return
}

// Wrappers verify only with their loops, however idle.
// CHECK-LABEL: func.func @wrapped_loops
// CHECK: omp.loop_nest
// CHECK: acc.loop
// CHECK-NEXT: scf.for
func.func @wrapped_loops(%n: index) {
  omp.wsloop {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  acc.loop {
    scf.for %i = %n to %n step %n {
    }
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}
