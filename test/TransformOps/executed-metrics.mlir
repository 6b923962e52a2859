// RUN: %mlir_opt %s --transform-interpreter --split-input-file --verify-diagnostics

// Trip counts and call sites multiply. A transpose copies too. The stack of a callee is given back.
module attributes {transform.with_named_sequence} {
  func.func private @leaf(%in: memref<2x4xf32>) {
    %stack = memref.alloca() : memref<100xf32>
    %heap = memref.alloc() : memref<4x2xf32, 1>
    linalg.transpose ins(%in : memref<2x4xf32>) outs(%heap : memref<4x2xf32, 1>) permutation = [1, 0]
    return
  }
  func.func @f(%in: memref<2x4xf32>, %out: memref<2x4xf32>) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c10 = arith.constant 10 : index
    scf.for %i = %c0 to %c10 step %c4 {
      func.call @leaf(%in) : (memref<2x4xf32>) -> ()
      scf.forall (%j, %k) in (2, 5) {
        memref.copy %in, %out : memref<2x4xf32> to memref<2x4xf32>
      }
    }
    func.call @leaf(%in) : (memref<2x4xf32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m0 = transform.hone.measure copied_bytes in %root {exact} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}1088 : i64}}
    transform.debug.emit_param_as_remark %m0 : !transform.param<i64>
    %m1 = transform.hone.measure copied_bytes in %root {memory_space = 1} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}128 : i64}}
    transform.debug.emit_param_as_remark %m1 : !transform.param<i64>
    %m2 = transform.hone.measure copied_bytes in %root {memory_space = 0} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}960 : i64}}
    transform.debug.emit_param_as_remark %m2 : !transform.param<i64>
    %m3 = transform.hone.measure allocated_bytes in %root {exact} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}128 : i64}}
    transform.debug.emit_param_as_remark %m3 : !transform.param<i64>
    %m4 = transform.hone.measure alloc_calls in %root {exact} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}4 : i64}}
    transform.debug.emit_param_as_remark %m4 : !transform.param<i64>
    %m5 = transform.hone.measure stack_bytes in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}400 : i64}}
    transform.debug.emit_param_as_remark %m5 : !transform.param<i64>
    %m6 = transform.hone.measure allocs in %root {memory_space = 0} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}0 : i64}}
    transform.debug.emit_param_as_remark %m6 : !transform.param<i64>
    %m7 = transform.hone.measure peak_bytes in %root {memory_space = 1} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}32 : i64}}
    transform.debug.emit_param_as_remark %m7 : !transform.param<i64>
    transform.yield
  }
}

// -----

// A partial tile counts as a full one, and a branch as its most expensive side.
module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func @f(%in: memref<10xf32>, %flag: i1) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c10 = arith.constant 10 : index
    scf.for %i = %c0 to %c10 step %c4 {
      %size = affine.min affine_map<(i) -> (4, 10 - i)>(%i)
      %tile = memref.subview %in[%i] [%size] [1] : memref<10xf32> to memref<?xf32, strided<[1], offset: ?>>
      %buffer = memref.alloca(%size) : memref<?xf32>
      scf.if %flag {
        memref.copy %tile, %buffer : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32>
      } else {
        %element = memref.load %tile[%c0] : memref<?xf32, strided<[1], offset: ?>>
        memref.store %element, %buffer[%c0] : memref<?xf32>
      }
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match attributes {sym_name = "f"} in %root : (!transform.any_op) -> !transform.any_op
    %m0 = transform.hone.measure copied_bytes in %target : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}48 : i64}}
    transform.debug.emit_param_as_remark %m0 : !transform.param<i64>
    %m1 = transform.hone.measure stack_bytes in %target : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}48 : i64}}
    transform.debug.emit_param_as_remark %m1 : !transform.param<i64>
    // expected-error @below {{expected the exact copied_bytes, but only the upper bound 48 is known}}
    %m2 = transform.hone.measure copied_bytes in %target {exact} : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

// A loop of unknown length matters only to the metrics of its body.
module attributes {transform.with_named_sequence} {
  func.func @f(%in: memref<4xf32>, %out: memref<4xf32>, %count: index) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c10 = arith.constant 10 : index
    %once = memref.alloc() : memref<4xf32>
    // expected-note @below {{payload op}}
    scf.for %i = %c0 to %count step %c4 {
      memref.copy %in, %out : memref<4xf32> to memref<4xf32>
      memref.alloca_scope {
        %scoped = memref.alloca() : memref<4xf32>
      }
    }
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m0 = transform.hone.measure alloc_calls in %root {exact} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}1 : i64}}
    transform.debug.emit_param_as_remark %m0 : !transform.param<i64>
    %m1 = transform.hone.measure stack_bytes in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}16 : i64}}
    transform.debug.emit_param_as_remark %m1 : !transform.param<i64>
    // expected-error @below {{copied_bytes is not known, because a trip count is not known}}
    %m2 = transform.hone.measure copied_bytes in %root : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

// A dynamic size without a bound is not known.
module attributes {transform.with_named_sequence} {
  func.func @f(%size: index) {
    // expected-note @below {{payload op}}
    %buffer = memref.alloc(%size) : memref<?xf32>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %m0 = transform.hone.measure alloc_calls in %root {exact} : (!transform.any_op) -> !transform.param<i64>
    // expected-remark-re @below {{{{^}}1 : i64}}
    transform.debug.emit_param_as_remark %m0 : !transform.param<i64>
    // expected-error @below {{allocated_bytes is not known, because the size of a buffer is dynamic}}
    %m1 = transform.hone.measure allocated_bytes in %root : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

// A budget may be a parameter, and may be for one memory space.
module attributes {transform.with_named_sequence} {
  func.func @f() {
    // expected-note @below {{'memref.alloca' of 400000 bytes}}
    %large = memref.alloca() : memref<100000xf32>
    %small = memref.alloca() : memref<4xf32, 3>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %limit = transform.param.constant 16 : i64 -> !transform.param<i64>
    transform.hone.expect_at_most %root [stack_bytes = %limit : !transform.param<i64>] {memory_space = 3} : !transform.any_op
    // expected-error @below {{expected at most 16 stack_bytes, but found 400000}}
    transform.hone.expect_at_most %root [stack_bytes = %limit : !transform.param<i64>] {allocs = 0, memory_space = 0} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %limit = transform.param.constant "many" -> !transform.any_param
    // expected-error @below {{expected one integer as the limit of copies}}
    transform.hone.expect_at_most %root [copies = %limit : !transform.any_param] : !transform.any_op
    transform.yield
  }
}
