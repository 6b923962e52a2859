// RUN: %check_rewrite %s | FileCheck %s

// %a lives through the loop, so only %c may take its place.
// The twin, which is no target, stays as it is.
// CHECK-LABEL: func.func @f
// CHECK: memref.alloc() {alignment = 64 : i64, hone.arena, listed} : memref<32xi8>
// CHECK: memref.view {{.*}} {held, seen}
// CHECK-NOT: memref.alloc
// CHECK: memref.dealloc {{.*}} : memref<32xi8>
// CHECK-NOT: memref.dealloc
// CHECK-LABEL: func.func @twin
// CHECK-NOT: memref.view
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
    %a = memref.alloc() {held} : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
    scf.for %i = %c0 to %c3 step %c1 {
      func.call @use(%a) : (memref<4xi32>) -> ()
      %b = memref.alloc() {alignment = 64} : memref<4xi32>
      linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
      func.call @use(%b) : (memref<4xi32>) -> ()
      memref.dealloc %b : memref<4xi32>
    }
    memref.dealloc %a : memref<4xi32>
    %c = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%c : memref<4xi32>)
    func.call @use(%c) : (memref<4xi32>) -> ()
    memref.dealloc %c : memref<4xi32>
    return
  }
  func.func @twin(%flag: i1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %seven = arith.constant 7 : i32
    %a = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
    scf.for %i = %c0 to %c3 step %c1 {
      func.call @use(%a) : (memref<4xi32>) -> ()
      %b = memref.alloc() {alignment = 64} : memref<4xi32>
      linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
      func.call @use(%b) : (memref<4xi32>) -> ()
      memref.dealloc %b : memref<4xi32>
    }
    memref.dealloc %a : memref<4xi32>
    %c = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%c : memref<4xi32>)
    func.call @use(%c) : (memref<4xi32>) -> ()
    memref.dealloc %c : memref<4xi32>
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
    %result = transform.hone.plan_memory %target : (!transform.any_op) -> !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.annotate %result "listed" : !transform.any_op
    transform.yield
  }
}

// prints: 7
// prints: 7
// prints: 8
// prints: 7
// prints: 9
// prints: 7
// prints: 7
// prints: 7
// prints: 7
// prints: 8
// prints: 7
// prints: 9
// prints: 7
// prints: 7
// prints: 7
// prints: 7
// prints: 8
// prints: 7
// prints: 9
// prints: 7
// prints: 7
// prints: 7
// prints: 7
// prints: 8
// prints: 7
// prints: 9
// prints: 7
// prints: 7
