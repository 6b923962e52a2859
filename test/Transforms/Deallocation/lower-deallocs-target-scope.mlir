// RUN: %check_rewrite %s | FileCheck %s

// The handle loses the lowered op.
// The twin, which is no target, stays as it is.
// CHECK-LABEL: func.func @f
// CHECK-NOT: bufferization.
// CHECK-COUNT-4: memref.dealloc
// CHECK-NOT: bufferization.
// CHECK-LABEL: func.func @twin
// CHECK-COUNT-2: bufferization.dealloc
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
    %seven = arith.constant 7 : i32
    %true = arith.constant true
    %a = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
    %b = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
    %pick = arith.select %flag, %a, %b : memref<4xi32>
    %other = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%other : memref<4xi32>)
    %own = bufferization.dealloc (%a, %b, %other : memref<4xi32>, memref<4xi32>, memref<4xi32>) if (%true, %true, %true) retain (%pick : memref<4xi32>) {held}
    vector.print %own : i1
    func.call @use(%pick) : (memref<4xi32>) -> ()
    bufferization.dealloc (%pick : memref<4xi32>) if (%own)
    return
  }
  func.func @twin(%flag: i1) {
    %seven = arith.constant 7 : i32
    %true = arith.constant true
    %a = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
    %b = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
    %pick = arith.select %flag, %a, %b : memref<4xi32>
    %other = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%other : memref<4xi32>)
    %own = bufferization.dealloc (%a, %b, %other : memref<4xi32>, memref<4xi32>, memref<4xi32>) if (%true, %true, %true) retain (%pick : memref<4xi32>)
    vector.print %own : i1
    func.call @use(%pick) : (memref<4xi32>) -> ()
    bufferization.dealloc (%pick : memref<4xi32>) if (%own)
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
    %result = transform.hone.lower_deallocs %target : (!transform.any_op) -> !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.annotate %result "listed" : !transform.any_op
    transform.yield
  }
}

// prints: 1
// prints: 7
// prints: 1
// prints: 7
// prints: 1
// prints: 7
// prints: 1
// prints: 7
