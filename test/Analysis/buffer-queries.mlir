// RUN: %mlir_opt %s --transform-interpreter --split-input-file --verify-diagnostics

module attributes {transform.with_named_sequence} {
  func.func @f(%flag: i1, %argument: memref<4xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    // expected-remark @below {{origin}}
    // expected-note @below {{result #0}}
    %a = memref.alloc() {a} : memref<4xi32>
    // expected-remark @below {{origin}}
    // expected-note @below {{result #0}}
    %b = memref.alloc() : memref<4xi32>
    %outside = memref.cast %argument {outside} : memref<4xi32> to memref<?xi32>
    %view = memref.cast %a {view} : memref<4xi32> to memref<?xi32>
    %swapped:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a, %y = %b) -> (memref<4xi32>, memref<4xi32>) {
      %left = memref.cast %x {left} : memref<4xi32> to memref<?xi32>
      %right = memref.cast %y {right} : memref<4xi32> to memref<?xi32>
      scf.yield %y, %x : memref<4xi32>, memref<4xi32>
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %a_op = transform.structured.match attributes {a} in %root : (!transform.any_op) -> !transform.any_op
    %a = transform.get_result %a_op[0] : (!transform.any_op) -> !transform.any_value
    %view_op = transform.structured.match attributes {view} in %root : (!transform.any_op) -> !transform.any_op
    %view = transform.get_result %view_op[0] : (!transform.any_op) -> !transform.any_value
    %outside_op = transform.structured.match attributes {outside} in %root : (!transform.any_op) -> !transform.any_op
    %outside = transform.get_result %outside_op[0] : (!transform.any_op) -> !transform.any_value
    %left_op = transform.structured.match attributes {left} in %root : (!transform.any_op) -> !transform.any_op
    %left = transform.get_result %left_op[0] : (!transform.any_op) -> !transform.any_value
    %right_op = transform.structured.match attributes {right} in %root : (!transform.any_op) -> !transform.any_op
    %right = transform.get_result %right_op[0] : (!transform.any_op) -> !transform.any_value
    %a_view = transform.hone.compare_allocations %a, %view : (!transform.any_value, !transform.any_value) -> !transform.any_param
    // expected-remark @below {{"same"}}
    transform.debug.emit_param_as_remark %a_view : !transform.any_param
    %a_outside = transform.hone.compare_allocations %a, %outside : (!transform.any_value, !transform.any_value) -> !transform.any_param
    // expected-remark @below {{"different"}}
    transform.debug.emit_param_as_remark %a_outside : !transform.any_param
    %left_right = transform.hone.compare_allocations %left, %right : (!transform.any_value, !transform.any_value) -> !transform.any_param
    // expected-remark @below {{"different"}}
    transform.debug.emit_param_as_remark %left_right : !transform.any_param
    %left_a = transform.hone.compare_allocations %left, %a : (!transform.any_value, !transform.any_value) -> !transform.any_param
    // expected-remark @below {{"unknown"}}
    transform.debug.emit_param_as_remark %left_a : !transform.any_param
    %origins = transform.hone.get_buffer_origins %left : (!transform.any_value) -> !transform.any_value
    transform.debug.emit_remark_at %origins, "origin" : !transform.any_value
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%argument: memref<4xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %a = memref.alloc() : memref<4xi32>
    %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %c0) -> index {
      %b = memref.alloc() : memref<4xi32>
      memref.copy %a, %b : memref<4xi32> to memref<4xi32>
      memref.dealloc %b : memref<4xi32>
      scf.yield %i : index
    }
    memref.dealloc %a : memref<4xi32>
    %c = memref.alloc() : memref<3xi64>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs = transform.hone.measure allocs in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{3 : i64}}
    transform.debug.emit_param_as_remark %allocs : !transform.param<i64>
    %allocs_in_loops = transform.hone.measure allocs_in_loops in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{1 : i64}}
    transform.debug.emit_param_as_remark %allocs_in_loops : !transform.param<i64>
    %copies = transform.hone.measure copies in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{1 : i64}}
    transform.debug.emit_param_as_remark %copies : !transform.param<i64>
    %alias_checks = transform.hone.measure alias_checks in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{0 : i64}}
    transform.debug.emit_param_as_remark %alias_checks : !transform.param<i64>
    %peak_bytes = transform.hone.measure peak_bytes in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{32 : i64}}
    transform.debug.emit_param_as_remark %peak_bytes : !transform.param<i64>
    %carried_values = transform.hone.measure carried_values in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{1 : i64}}
    transform.debug.emit_param_as_remark %carried_values : !transform.param<i64>
    %arena_bytes = transform.hone.measure arena_bytes in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{0 : i64}}
    transform.debug.emit_param_as_remark %arena_bytes : !transform.param<i64>
    transform.yield
  }
}
