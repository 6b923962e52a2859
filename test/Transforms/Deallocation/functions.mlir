// RUN: %check_rewrite %s @hone_deallocate | FileCheck %s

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

// CHECK-LABEL: @twice
// CHECK: memref.copy
// CHECK-NOT: memref.copy
func.func @twice() -> (memref<4xi32>, memref<4xi32>) {
  %seven = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
  return %a, %a : memref<4xi32>, memref<4xi32>
}

// CHECK-LABEL: @twice_unwritten
// CHECK-COUNT-2: memref.alloc
// CHECK-NOT: memref.copy
func.func @twice_unwritten() -> (memref<4xi32>, memref<4xi32>) {
  %a = memref.alloc() : memref<4xi32>
  return %a, %a : memref<4xi32>, memref<4xi32>
}

// A view with an offset is copied into a buffer with that offset.
// CHECK-LABEL: @view_of_argument
// CHECK: memref.alloc() {alignment = 64 : i64} : memref<4xi32>
// CHECK: memref.copy
func.func @view_of_argument(%a: memref<4xi32>) -> memref<2xi32, strided<[2], offset: 1>> {
  %view = memref.subview %a[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  return %view : memref<2xi32, strided<[2], offset: 1>>
}

// CHECK-LABEL: @recursive
// CHECK-NOT: memref.copy
func.func private @recursive(%a: memref<4xi32>, %again: i1) -> memref<4xi32> {
  %seven = arith.constant 7 : i32
  %false = arith.constant false
  %r = scf.if %again -> memref<4xi32> {
    %b = memref.alloc() : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
    %c = func.call @recursive(%b, %false) : (memref<4xi32>, i1) -> memref<4xi32>
    scf.yield %c : memref<4xi32>
  } else {
    scf.yield %a : memref<4xi32>
  }
  return %r : memref<4xi32>
}

// CHECK-LABEL: @grow
// CHECK-NOT: memref.dealloc
// CHECK-NOT: memref.copy
func.func private @grow(%a: memref<?xi32>, %size: index, %flag: i1) -> memref<?xi32> {
  %r = scf.if %flag -> memref<?xi32> {
    %b = memref.realloc %a(%size) : memref<?xi32> to memref<?xi32>
    scf.yield %b : memref<?xi32>
  } else {
    scf.yield %a : memref<?xi32>
  }
  return %r : memref<?xi32>
}

// CHECK-LABEL: @freed_on_one_path
// CHECK-COUNT-2: memref.dealloc
func.func @freed_on_one_path(%flag: i1) {
  %seven = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
  func.call @use(%a) : (memref<4xi32>) -> ()
  scf.if %flag {
    memref.dealloc %a : memref<4xi32>
  }
  return
}

// CHECK-LABEL: @main
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %true = arith.constant true
  %false = arith.constant false
  %two:2 = call @twice() : () -> (memref<4xi32>, memref<4xi32>)
  func.call @use(%two#0) : (memref<4xi32>) -> ()
  %view = call @view_of_argument(%two#0) : (memref<4xi32>) -> memref<2xi32, strided<[2], offset: 1>>
  %x = memref.load %view[%c1] : memref<2xi32, strided<[2], offset: 1>>
  vector.print %x : i32
  %fresh = call @recursive(%two#0, %true) : (memref<4xi32>, i1) -> memref<4xi32>
  %same = call @recursive(%fresh, %false) : (memref<4xi32>, i1) -> memref<4xi32>
  func.call @use(%same) : (memref<4xi32>) -> ()
  %small = memref.alloc(%c1) : memref<?xi32>
  memref.store %seven, %small[%c0] : memref<?xi32>
  %kept = call @grow(%small, %c3, %false) : (memref<?xi32>, index, i1) -> memref<?xi32>
  %grown = call @grow(%kept, %c3, %true) : (memref<?xi32>, index, i1) -> memref<?xi32>
  %y = memref.load %grown[%c0] : memref<?xi32>
  vector.print %y : i32
  call @freed_on_one_path(%true) : (i1) -> ()
  call @freed_on_one_path(%false) : (i1) -> ()
  %function = func.constant @use : (memref<4xi32>) -> ()
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
  func.call_indirect %function(%b) : (memref<4xi32>) -> ()
  return
}

// prints: 7
// prints: 7
// prints: 7
// prints: 7
// prints: 7
// prints: 7
// prints: 7
