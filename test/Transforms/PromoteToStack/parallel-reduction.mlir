// RUN: %check_rewrite %s | FileCheck %s

// A buffer in the region of scf.reduce is used after the last op of the loop body.
// steps: promote_to_stack

!row = memref<4xi32>

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %i0 = arith.constant 0 : i32
  %i2 = arith.constant 2 : i32
  %sum = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%i0) -> i32 {
    %t = memref.alloc() : !row
    linalg.fill ins(%i2 : i32) outs(%t : !row)
    %x = memref.load %t[%i] : !row
    memref.dealloc %t : !row
    // CHECK: llvm.intr.stackrestore
    // CHECK-NEXT: scf.reduce
    scf.reduce(%x : i32) {
    ^bb0(%lhs: i32, %rhs: i32):
      // CHECK: memref.alloc(
      %u = memref.alloc() : !row
      memref.store %lhs, %u[%c0] : !row
      vector.print %rhs : i32
      %y = memref.load %u[%c0] : !row
      memref.dealloc %u : !row
      %next = arith.addi %y, %rhs : i32
      scf.reduce.return %next : i32
    }
  }
  // prints: 2
  // prints: 2
  // prints: 2
  // prints: 2
  // prints: 8
  vector.print %sum : i32
  return
}
