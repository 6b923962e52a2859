// RUN: hone-test-opt %s --hone-test-print=analysis=semantics -o /dev/null | FileCheck %s --match-full-lines

func.func private @external(memref<4xf32>)

func.func @f(%a: memref<4xf32>, %b: memref<4xf32>, %n: index, %t: tensor<4xf32>) {
  // CHECK: arith.constant: speculatable
  %c2 = arith.constant 2 : index
  // MLIR declares the next three speculatable; only the first cannot trap.
  // CHECK-NEXT: arith.remui: speculatable
  // CHECK-NEXT: arith.remui:
  // CHECK-NEXT: tensor.extract:
  %0 = arith.remui %n, %c2 : index
  %1 = arith.remui %c2, %n : index
  %2 = tensor.extract %t[%n] : tensor<4xf32>
  // CHECK-NEXT: memref.copy: read(%arg0) write(%arg1)
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  // CHECK-NEXT: func.call: read(?) read(%arg0) write(?) write(%arg0) may-not-return
  call @external(%a) : (memref<4xf32>) -> ()
  // CHECK-NEXT: gpu.barrier: read(?) write(?) may-not-return convergent
  gpu.barrier
  // CHECK-NEXT: scf.for: regions=for
  scf.for %i = %c2 to %n step %c2 {
    memref.store %2, %a[%i] : memref<4xf32>
  }
  // CHECK: scf.forall: regions=parallel
  scf.forall (%i) in (%n) {
    memref.store %2, %a[%i] : memref<4xf32>
  }
  return
}
