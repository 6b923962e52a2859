// RUN: %check_rewrite %s --allow-leaks | FileCheck %s
// RUN: %check_rewrite %s hone_pipeline > /dev/null

// A buffer that scf.condition forwards is hoisted unless the back edge carries it.
// steps: hoist_allocations
// Only the exit and the body read the buffer.

!row = memref<4xi32>

// CHECK-LABEL: func.func @leaves_loop(
func.func @leaves_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  // CHECK: memref.alloc
  // CHECK: scf.while
  // CHECK-NOT: memref.alloc
  %count, %last = scf.while (%i = %i0) : (i32) -> (i32, !row) {
    %next = memref.alloc() : !row
    linalg.fill ins(%i : i32) outs(%next : !row)
    %continues = arith.cmpi ult, %i, %i3 : i32
    scf.condition(%continues) %i, %next : i32, !row
  } do {
  ^bb0(%j: i32, %current: !row):
    %x = memref.load %current[%c0] : !row
    %k = arith.addi %j, %i1 : i32
    memref.store %x, %current[%c1] : !row
    scf.yield %k : i32
  }
  %result = memref.load %last[%c1] : !row
  // prints: 3
  vector.print %result : i32
  return
}

// The next iteration reads the buffer after it fills its own: 1, 2, 4, 7.
// CHECK-LABEL: func.func @carried(
func.func @carried() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %init = memref.alloc() : !row
  linalg.fill ins(%i1 : i32) outs(%init : !row)
  // CHECK: scf.while
  // CHECK-NEXT: memref.alloc
  %count, %last = scf.while (%i = %i0, %previous = %init) : (i32, !row) -> (i32, !row) {
    %next = memref.alloc() : !row
    linalg.fill ins(%i : i32) outs(%next : !row)
    linalg.add ins(%previous, %next : !row, !row) outs(%next : !row)
    %continues = arith.cmpi ult, %i, %i3 : i32
    scf.condition(%continues) %i, %next : i32, !row
  } do {
  ^bb0(%j: i32, %current: !row):
    %x = memref.load %current[%c0] : !row
    %k = arith.addi %j, %i1 : i32
    memref.store %x, %current[%c1] : !row
    scf.yield %k, %current : i32, !row
  }
  %result = memref.load %last[%c1] : !row
  // prints: 7
  vector.print %result : i32
  return
}

// Each run of the inner loop needs a buffer of its own, since the outer loop carries it.
// CHECK-LABEL: func.func @carried_by_outer_loop(
func.func @carried_by_outer_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %false = arith.constant false
  %init = memref.alloc() : !row
  linalg.fill ins(%i1 : i32) outs(%init : !row)
  // CHECK: scf.for
  // CHECK: memref.alloc
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%previous = %init) -> !row {
    %forwarded = scf.while : () -> !row {
      %next = memref.alloc() : !row
      linalg.fill ins(%i2 : i32) outs(%next : !row)
      linalg.add ins(%previous, %next : !row, !row) outs(%next : !row)
      scf.condition(%false) %next : !row
    } do {
    ^bb0(%current: !row):
      scf.yield
    }
    scf.yield %forwarded : !row
  }
  %result = memref.load %last[%c1] : !row
  // prints: 7
  vector.print %result : i32
  return
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  func.call @leaves_loop() : () -> ()
  func.call @carried() : () -> ()
  func.call @carried_by_outer_loop() : () -> ()
  return
}
