// RUN: hone-test-opt %s --transform-interpreter --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: Function=unused_loop | Op=affine.for, Remark="erased an op that nothing needs"
func.func @unused_loop(%x: i32) {
  %result = affine.for %i = 0 to 4 iter_args(%sum = %x) -> i32 {
    %next = arith.addi %sum, %x : i32
    affine.yield %next : i32
  }
  return
}

// CHECK-DAG: Function=reduction_with_side_effects | Op=scf.parallel, Reason="carried value #0 is of a kind that is never dropped"
func.func @reduction_with_side_effects(%x: i32, %count: index, %output: memref<i32>) {
  %c1 = arith.constant 1 : index
  %result = scf.parallel (%i) = (%c1) to (%count) step (%c1) init (%x) -> i32 {
    scf.reduce(%x : i32) {
    ^bb0(%lhs: i32, %rhs: i32):
      memref.store %x, %output[] : memref<i32>
      scf.reduce.return %x : i32
    }
  }
  return
}

// CHECK-DAG: Function=missing_interface | Op=hone_test.opaque_repeat, {{.*}}Suggestion="implement hone::CarriedValuesOpInterface for it"
func.func @missing_interface(%x: i32) -> i32 {
  %result = "hone_test.opaque_repeat"(%x) ({
  ^bb0(%carried: i32):
    "hone_test.yield"(%carried) : (i32) -> ()
  }) : (i32) -> i32
  return %result : i32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.hone.drop_dead_loop_cycles %root : !transform.any_op
    transform.yield
  }
}
