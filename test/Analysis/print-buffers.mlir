// RUN: hone-test-opt %s --hone-test-print=analysis=buffers -o /dev/null | FileCheck %s --match-full-lines

// CHECK-LABEL: @straight_line
// CHECK-NEXT:  %arg0: argument [2, 5]
// CHECK-NEXT:  %alloc: heap [3, 6]
// CHECK-NEXT:  %alloc_0: heap [4, 7] returned
// CHECK-NEXT:  %alloc is killed after memref.copy
func.func @straight_line(%input: memref<4xf32>) -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.copy %input, %a : memref<4xf32> to memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  return %b : memref<4xf32>
}

// Swapped iter_args have the same origins, and yet never alias.
// CHECK-LABEL: @swap
// CHECK-COUNT-4: {{.*}}: phi [{{[0-9, ]*}}]
func.func @swap(%n: index) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %last:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b) -> (memref<4xf32>, memref<4xf32>) {
    memref.copy %x, %y : memref<4xf32> to memref<4xf32>
    scf.yield %y, %x : memref<4xf32>, memref<4xf32>
  }
  return
}

// CHECK-LABEL: @conditional
// CHECK:       %0: phi [{{.*}}] may-alias(%alloc)
func.func @conditional(%flag: i1, %input: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %either = scf.if %flag -> memref<4xf32> {
    scf.yield %a : memref<4xf32>
  } else {
    scf.yield %input : memref<4xf32>
  }
  memref.copy %either, %a : memref<4xf32> to memref<4xf32>
  return
}
