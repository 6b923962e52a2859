// RUN: %mlir_opt %s --transform-interpreter --split-input-file --verify-diagnostics
// RUN: echo | not hone-opt --hone-plan-memory=storage=flash 2>&1 | FileCheck %s --check-prefix=STORAGE
// RUN: echo | not hone-opt --hone-plan-memory=memory-space=shared 2>&1 | FileCheck %s --check-prefix=SPACE
// STORAGE: error: has no storage 'flash'
// SPACE: error: expected an attribute for 'memory-space', got 'shared'

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{has no storage 'flash'; expected one of heap, stack, argument, global, workgroup}}
    %arenas = transform.hone.plan_memory %root {storage = "flash"} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{cannot combine 'as_argument' with the storage 'stack'}}
    %arenas = transform.hone.plan_memory %root {storage = "stack", as_argument} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func @f() {
    %early = memref.alloc() : memref<96xi8> loc("model.py":1:1)
    %small = memref.alloc() : memref<32xi8> loc("model.py":2:1)
    %large = memref.alloc() : memref<16xi32> loc("model.py":3:1)
    %wide = memref.alloc() : memref<16xi32> loc("model.py":4:1)
    memref.copy %large, %wide : memref<16xi32> to memref<16xi32>
    memref.copy %small, %small : memref<32xi8> to memref<32xi8>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{do not fit in a capacity of 159 bytes (proven); the smallest arena found has 160 bytes, and 160 are live at the peak: 64 bytes for 'memref.alloc' at model.py:3:1, 64 bytes for 'memref.alloc' at model.py:4:1, 32 bytes for 'memref.alloc' at model.py:2:1}}
    %arenas = transform.hone.plan_memory %root {capacity = 159} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// The live bytes fit, but their alignment does not.
module attributes {transform.with_named_sequence} {
  // expected-note @below {{payload op}}
  func.func @f() {
    %a = memref.alloc() {alignment = 64} : memref<4xi8>
    %b = memref.alloc() {alignment = 64} : memref<4xi8>
    memref.copy %a, %b : memref<4xi8> to memref<4xi8>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{(proven); the smallest arena found has 68 bytes, and 8 are live}}
    %arenas = transform.hone.plan_memory %root {capacity = 67} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func private @callee(%x: memref<64xi8>) {
    %a = memref.alloc() : memref<64xi8>
    memref.copy %x, %a : memref<64xi8> to memref<64xi8>
    return
  }
  // expected-note @below {{payload op}}
  func.func @f() {
    %a = memref.alloc() : memref<64xi8>
    call @callee(%a) : (memref<64xi8>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error-re @below {{(not proven: each call and parallel loop takes one contiguous range){{.*}} 64 bytes for 'func.call'}}
    %arenas = transform.hone.plan_memory %root {capacity = 100} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func @f(%n: index) {
    // expected-note @below {{payload op}}
    %a = memref.alloc(%n) : memref<?xi8>
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{cannot check a capacity of 100 bytes: a size is too large, or has no constant bound; state one with 'hone.upper_bound'}}
    %arenas = transform.hone.plan_memory %root {capacity = 100} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
