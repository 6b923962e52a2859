// RUN: %mlir_opt %s --transform-interpreter --split-input-file --verify-diagnostics

// A copy is traced to its write and its later read, although other rewrites ran in between.
module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<4xi32>, %x: i32, %i: index) -> i32 {
    // expected-note @below {{'memref.copy': 'tensor.insert' would overwrite a tensor that 'linalg.add' still reads; read before writing, or give the write a destination of its own}}
    // expected-note @below {{the write}}
    // expected-note @below {{the copy remains: its destination is also written}}
    %u = tensor.insert %x into %t[%i] : tensor<4xi32>
    // expected-note @below {{the later read}}
    %sum = linalg.add ins(%t, %u : tensor<4xi32>, tensor<4xi32>) outs(%u : tensor<4xi32>) -> tensor<4xi32>
    %r = tensor.extract %sum[%i] : tensor<4xi32>
    return %r : i32
  }
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.include @hone_pipeline failures(propagate) (%root) : (!transform.any_op) -> ()
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.hone.expect_at_most %f {copies = 1, allocs = 1, peak_bytes = 16} : !transform.any_op
    // expected-error @below {{expected at most 0 copies, but found 1}}
    transform.hone.expect_at_most %f {copies = 0} : !transform.any_op
    transform.yield
  }
}

// -----

// The copy of an insertion is traced to the op that kept its producer out of the destination.
module attributes {transform.with_named_sequence} {
  func.func @f(%t: tensor<2xi32>, %d: tensor<4xi32>, %m: memref<index>) -> tensor<4xi32> {
    // expected-note @below {{the source}}
    // expected-note @below {{cannot eliminate 'tensor.empty': 'memref.load' has side effects; compute the destination and its offsets before the tensor}}
    %e = tensor.empty() : tensor<2xi32>
    %a = linalg.mul ins(%t, %t : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    // expected-note @below {{the blocking op}}
    %at = memref.load %m[] : memref<index>
    // expected-note @below {{'memref.copy': 'tensor.insert_slice' copies a tensor that has a buffer of its own}}
    %r = tensor.insert_slice %a into %d[%at] [2] [1] : tensor<2xi32> into tensor<4xi32>
    return %r : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %left = transform.hone.eliminate_empty_tensors %root : (!transform.any_op) -> !transform.any_op
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // expected-error @below {{expected at most 0 copies, but found 1}}
    transform.hone.expect_at_most %copies {copies = 0} : !transform.any_op
    transform.yield
  }
}

// -----

// Each broken budget is an error, which names a rewrite that the script left out.
module attributes {transform.with_named_sequence} {
  func.func @f(%n: index, %x: i32) -> i32 {
    %c1 = arith.constant 1 : index
    // expected-note @below {{'scf.for' counts 2: it was in the input, or no Hone op of this run made it}}
    %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %x) -> (i32, i32) {
      // expected-note @below {{'memref.alloc': it was in the input}}
      // expected-note @below {{'memref.alloc' of 16 bytes: it was in the input}}
      %m = memref.alloc() : memref<4xi32>
      scf.yield %b, %a : i32, i32
    }
    return %r#0 : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expected at most 0 allocs_in_loops, but found 1; transform.hone.hoist_allocations may lower that}}
    // expected-error @below {{expected at most 15 peak_bytes, but found 16; transform.hone.insert_deallocs may lower that}}
    // expected-error @below {{expected at most 1 carried_values, but found 2; transform.hone.drop_dead_loop_cycles may lower that}}
    transform.hone.expect_at_most %root {allocs = 1, allocs_in_loops = 0, carried_values = 1, peak_bytes = 15} : !transform.any_op
    transform.yield
  }
}

// -----

// Each carried value has its own reason, also after the loop was rebuilt.
module attributes {transform.with_named_sequence} {
  func.func @f(%n: index, %x: i32) -> (i32, i32) {
    %c1 = arith.constant 1 : index
    // expected-note @below {{'scf.for' counts 2: carried value #0 changes and is needed}}
    // expected-note @below {{carried value #1 changes and is needed}}
    %r:3 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %x, %dead = %x) -> (i32, i32, i32) {
      %sum = arith.addi %a, %x : i32
      %product = arith.muli %b, %x : i32
      scf.yield %sum, %product, %a : i32, i32, i32
    }
    // expected-note @below {{used by 'func.return'}}
    return %r#0, %r#1 : i32, i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.hone.drop_dead_loop_cycles %root : !transform.any_op
    // expected-error-re @below {{expected at most 1 carried_values, but found 2{{$}}}}
    transform.hone.expect_at_most %root {carried_values = 1} : !transform.any_op
    transform.yield
  }
}

// -----

// A dynamic size breaks any budget for the peak, but only in the target.
module attributes {transform.with_named_sequence} {
  func.func @dynamic(%n: index) {
    // expected-note @below {{the size of an allocation is dynamic}}
    %a = memref.alloc(%n) : memref<?xi32>
    return
  }
  func.func @static() attributes {static} {
    %a = memref.alloc() : memref<4xi32>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %static = transform.structured.match attributes {static} in %root : (!transform.any_op) -> !transform.any_op
    %peak = transform.hone.measure peak_bytes in %static : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{16 : i64}}
    transform.debug.emit_param_as_remark %peak : !transform.param<i64>
    // expected-error @below {{expected at most 1000000 peak_bytes, but the peak is not known}}
    transform.hone.expect_at_most %root {peak_bytes = 1000000} : !transform.any_op
    transform.yield
  }
}
