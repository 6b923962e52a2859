// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// The first loop reuses its init. The second may not, since its init is read later.
// The twin, which is no target, stays as it is.
// CHECK-LABEL: func.func @f
// CHECK: memref.alloc() {listed}
// CHECK-NEXT: :2 = scf.for
// CHECK-NOT: memref.alloc
// CHECK: } {held, seen}
// CHECK-COUNT-2: memref.alloc() {listed}
// CHECK-NEXT: scf.while
// CHECK-NOT: memref.alloc
// CHECK-LABEL: func.func @twin
// CHECK: scf.for
// CHECK-NEXT: memref.alloc
// CHECK-LABEL: func.func @main
module attributes {transform.with_named_sequence} {
  // Prints the first element, then increments it.
  func.func private @use(%b: memref<4xi32>) {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %x = memref.load %b[%c0] : memref<4xi32>
    vector.print %x : i32
    %y = arith.addi %x, %one : i32
    memref.store %y, %b[%c0] : memref<4xi32>
    return
  }
  func.func @f(%flag: i1) attributes {target} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %seven = arith.constant 7 : i32
    %first = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%first : memref<4xi32>)
    %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %first) -> memref<4xi32> {
      %new = memref.alloc() : memref<4xi32>
      linalg.add ins(%old, %old : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
      func.call @use(%old) : (memref<4xi32>) -> ()
      scf.yield %new : memref<4xi32>
    } {held}
    %s:2 = scf.while (%old = %r, %i = %c0) : (memref<4xi32>, index) -> (memref<4xi32>, index) {
      %more = arith.cmpi ult, %i, %c3 : index
      scf.condition(%more) %old, %i : memref<4xi32>, index
    } do {
    ^bb0(%old: memref<4xi32>, %i: index):
      %new = memref.alloc() : memref<4xi32>
      linalg.add ins(%old, %r : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
      func.call @use(%old) : (memref<4xi32>) -> ()
      %next = arith.addi %i, %c1 : index
      scf.yield %new, %next : memref<4xi32>, index
    }
    func.call @use(%r) : (memref<4xi32>) -> ()
    func.call @use(%s#0) : (memref<4xi32>) -> ()
    return
  }
  func.func @twin(%flag: i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %seven = arith.constant 7 : i32
    %first = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%first : memref<4xi32>)
    %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %first) -> memref<4xi32> {
      %new = memref.alloc() : memref<4xi32>
      linalg.add ins(%old, %old : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
      func.call @use(%old) : (memref<4xi32>) -> ()
      scf.yield %new : memref<4xi32>
    }
    %s:2 = scf.while (%old = %r, %i = %c0) : (memref<4xi32>, index) -> (memref<4xi32>, index) {
      %more = arith.cmpi ult, %i, %c3 : index
      scf.condition(%more) %old, %i : memref<4xi32>, index
    } do {
    ^bb0(%old: memref<4xi32>, %i: index):
      %new = memref.alloc() : memref<4xi32>
      linalg.add ins(%old, %r : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
      func.call @use(%old) : (memref<4xi32>) -> ()
      %next = arith.addi %i, %c1 : index
      scf.yield %new, %next : memref<4xi32>, index
    }
    func.call @use(%r) : (memref<4xi32>) -> ()
    func.call @use(%s#0) : (memref<4xi32>) -> ()
    return
  }
  func.func @main() {
    %true = arith.constant true
    %false = arith.constant false
    call @f(%true) : (i1) -> ()
    call @f(%false) : (i1) -> ()
    call @twin(%true) : (i1) -> ()
    call @twin(%false) : (i1) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %held = transform.structured.match attributes {held} in %root : (!transform.any_op) -> !transform.any_op
    %result = transform.hone.swap_loop_buffers %target : (!transform.any_op) -> !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.annotate %result "listed" : !transform.any_op
    transform.yield
  }
}

// prints: 7
// prints: 14
// prints: 28
// prints: 56
// prints: 112
// prints: 169
// prints: 57
// prints: 226
// prints: 7
// prints: 14
// prints: 28
// prints: 56
// prints: 112
// prints: 169
// prints: 57
// prints: 226
// prints: 7
// prints: 14
// prints: 28
// prints: 56
// prints: 112
// prints: 169
// prints: 57
// prints: 226
// prints: 7
// prints: 14
// prints: 28
// prints: 56
// prints: 112
// prints: 169
// prints: 57
// prints: 226
