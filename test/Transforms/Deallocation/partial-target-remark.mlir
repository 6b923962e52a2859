// RUN: hone-opt %s --transform-interpreter --remarks-filter=hone -o %t 2>&1 | FileCheck %s

module attributes {transform.with_named_sequence} {
  func.func @select_outside_target(%condition: i1) -> i32 {
    %outer = memref.alloc() : memref<i32>
    %inner = scf.execute_region -> memref<i32> {
      // CHECK: :[[@LINE+3]]:{{.*}} Reason="this buffer is not freed: outside the target, one value may hold it or another buffer;
      // CHECK-SAME: the value is defined at {{.*}}:[[@LINE+5]]:
      // CHECK-SAME: Suggestion="apply insert_deallocs to the function"
      %new = memref.alloc() : memref<i32>
      scf.yield %new : memref<i32>
    }
    %selected = arith.select %condition, %outer, %inner : memref<i32>
    %result = memref.load %selected[] : memref<i32>
    return %result : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match ops{["scf.execute_region"]} in %root : (!transform.any_op) -> !transform.any_op
    %deallocs = transform.hone.insert_deallocs %target : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
