// RUN: %check_rewrite %s --allow-leaks | FileCheck %s
// RUN: %check_rewrite %s hone_pipeline > /dev/null

// The size of an iter_arg is that of its init only if every iteration yields that size.
// steps: swap_loop_buffers hoist_allocations
// The new buffer has the size of the old one.

// CHECK-LABEL: func.func @invariant(
func.func @invariant(%size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i1 = arith.constant 1 : i32
  %init = memref.alloc(%size) : memref<?xi32>
  linalg.fill ins(%i1 : i32) outs(%init : memref<?xi32>)
  // CHECK: scf.for
  // CHECK-NOT: memref.alloc
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%previous = %init) -> memref<?xi32> {
    %old_size = memref.dim %previous, %c0 : memref<?xi32>
    %next = memref.alloc(%old_size) : memref<?xi32>
    %x = memref.load %previous[%c0] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    linalg.fill ins(%y : i32) outs(%next : memref<?xi32>)
    %z = memref.load %previous[%c1] : memref<?xi32>
    memref.store %z, %next[%c1] : memref<?xi32>
    scf.yield %next : memref<?xi32>
  }
  %last_size = memref.dim %last, %c0 : memref<?xi32>
  %end = arith.subi %last_size, %c1 : index
  %result = memref.load %last[%end] : memref<?xi32>
  // prints: 4
  vector.print %last_size : index
  // prints: 8
  vector.print %result : i32
  return
}

// Each buffer is one element larger.
// CHECK-LABEL: func.func @growing(
func.func @growing(%size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i1 = arith.constant 1 : i32
  %init = memref.alloc(%size) : memref<?xi32>
  linalg.fill ins(%i1 : i32) outs(%init : memref<?xi32>)
  // CHECK: scf.for
  // CHECK: memref.alloc(
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%previous = %init) -> memref<?xi32> {
    %old_size = memref.dim %previous, %c0 : memref<?xi32>
    %new_size = arith.addi %old_size, %c1 : index
    %next = memref.alloc(%new_size) : memref<?xi32>
    %x = memref.load %previous[%c0] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    linalg.fill ins(%y : i32) outs(%next : memref<?xi32>)
    %z = memref.load %previous[%c1] : memref<?xi32>
    memref.store %z, %next[%c1] : memref<?xi32>
    scf.yield %next : memref<?xi32>
  }
  %last_size = memref.dim %last, %c0 : memref<?xi32>
  %end = arith.subi %last_size, %c1 : index
  %result = memref.load %last[%end] : memref<?xi32>
  // prints: 7
  vector.print %last_size : index
  // prints: 8
  vector.print %result : i32
  return
}

// The first iteration changes the size, and a temporary has the old one.
// CHECK-LABEL: func.func @changes_once(
func.func @changes_once(%size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %i1 = arith.constant 1 : i32
  %init = memref.alloc(%size) : memref<?xi32>
  linalg.fill ins(%i1 : i32) outs(%init : memref<?xi32>)
  // CHECK: scf.for
  // CHECK: memref.dim
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%previous = %init) -> memref<?xi32> {
    %old_size = memref.dim %previous, %c0 : memref<?xi32>
    %scratch = memref.alloc(%old_size) : memref<?xi32>
    %old_end = arith.subi %old_size, %c1 : index
    memref.store %i1, %scratch[%old_end] : memref<?xi32>
    %next = memref.alloc(%c9) : memref<?xi32>
    %x = memref.load %previous[%c0] : memref<?xi32>
    %y = arith.addi %x, %x : i32
    linalg.fill ins(%y : i32) outs(%next : memref<?xi32>)
    %z = memref.load %previous[%c1] : memref<?xi32>
    memref.store %z, %next[%c1] : memref<?xi32>
    scf.yield %next : memref<?xi32>
  }
  %last_size = memref.dim %last, %c0 : memref<?xi32>
  %end = arith.subi %last_size, %c1 : index
  %result = memref.load %last[%end] : memref<?xi32>
  // prints: 9
  vector.print %last_size : index
  // prints: 8
  vector.print %result : i32
  return
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c4 = arith.constant 4 : index
  func.call @invariant(%c4) : (index) -> ()
  func.call @growing(%c4) : (index) -> ()
  func.call @changes_once(%c4) : (index) -> ()
  return
}
