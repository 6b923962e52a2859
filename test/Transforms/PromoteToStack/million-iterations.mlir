// RUN: %check_rewrite %s | FileCheck %s

// A million buffers of 1 KiB would overflow the stack, unless each iteration frees its own.
// steps: promote_to_stack

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %c1000000 = arith.constant 1000000 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %count = memref.alloca() : memref<i32>
  memref.store %i0, %count[] : memref<i32>
  // CHECK: scf.forall
  scf.forall (%i) in (1000000) {
    // CHECK-NEXT: llvm.intr.stacksave
    // CHECK-NEXT: memref.alloca(
    %t = memref.alloc() : memref<256xi32>
    memref.store %i1, %t[%c0] : memref<256xi32>
    %x = memref.load %t[%c0] : memref<256xi32>
    memref.dealloc %t : memref<256xi32>
    %old = memref.atomic_rmw addi %x, %count[] : (i32, memref<i32>) -> i32
  }
  // CHECK: scf.parallel
  scf.parallel (%i) = (%c0) to (%c1000000) step (%c1) {
    // CHECK-NEXT: llvm.intr.stacksave
    // CHECK-NEXT: memref.alloca(
    %t = memref.alloc() : memref<256xi32>
    memref.store %i1, %t[%c0] : memref<256xi32>
    %x = memref.load %t[%c0] : memref<256xi32>
    memref.dealloc %t : memref<256xi32>
    %old = memref.atomic_rmw addi %x, %count[] : (i32, memref<i32>) -> i32
  }
  // CHECK: scf.forall
  scf.forall (%i) in (1000) {
    // CHECK-NEXT: scf.for
    scf.for %j = %c0 to %c10 step %c1 {
      // CHECK-NEXT: scf.forall
      scf.forall (%k) in (100) {
        // CHECK-NEXT: llvm.intr.stacksave
        // CHECK-NEXT: memref.alloca(
        %t = memref.alloc() : memref<256xi32>
        memref.store %i1, %t[%c0] : memref<256xi32>
        %x = memref.load %t[%c0] : memref<256xi32>
        memref.dealloc %t : memref<256xi32>
        %old = memref.atomic_rmw addi %x, %count[] : (i32, memref<i32>) -> i32
      }
    }
  }
  %total = memref.load %count[] : memref<i32>
  // prints: 3000000
  vector.print %total : i32
  return
}
