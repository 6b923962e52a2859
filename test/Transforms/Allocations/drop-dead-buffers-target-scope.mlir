// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// A chain of copies and loads that ends in an unread buffer goes.
// The twin, which is no target, stays as it is.
// CHECK-LABEL: func.func @f
// CHECK: memref.alloc() {held, listed, seen}
// CHECK-NOT: memref.alloc
// CHECK-LABEL: func.func @twin
// CHECK-COUNT-4: memref.alloc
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
    %seven = arith.constant 7 : i32
    %read = memref.alloc() {held} : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%read : memref<4xi32>)
    %a = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
    %b = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
    %c = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%c : memref<4xi32>)
    memref.copy %a, %b : memref<4xi32> to memref<4xi32>
    %x = memref.load %b[%c0] : memref<4xi32>
    memref.store %x, %c[%c0] : memref<4xi32>
    func.call @use(%read) : (memref<4xi32>) -> ()
    return
  }
  func.func @twin(%flag: i1) {
    %c0 = arith.constant 0 : index
    %seven = arith.constant 7 : i32
    %read = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%read : memref<4xi32>)
    %a = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
    %b = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
    %c = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%c : memref<4xi32>)
    memref.copy %a, %b : memref<4xi32> to memref<4xi32>
    %x = memref.load %b[%c0] : memref<4xi32>
    memref.store %x, %c[%c0] : memref<4xi32>
    func.call @use(%read) : (memref<4xi32>) -> ()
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
    %result = transform.hone.drop_dead_buffers %target : (!transform.any_op) -> !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.annotate %result "listed" : !transform.any_op
    transform.yield
  }
}

// prints: 7
// prints: 7
// prints: 7
// prints: 7
