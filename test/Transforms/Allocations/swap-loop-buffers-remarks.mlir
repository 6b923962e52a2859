// RUN: hone-opt %s --hone-swap-loop-buffers --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK: :[[@LINE+5]]:{{.*}} Op=memref.alloc, Remark="replaced by two alternating buffers"
// CHECK: :[[@LINE+3]]:{{.*}} Op=scf.for, Reason="a spare buffer is carried, so that no iteration allocates; the allocation that it saves at {{.*}}:[[@LINE+4]]:
func.func @loop_carried(%init: memref<i32>, %count: index) {
  %c1 = arith.constant 1 : index
  %result = scf.for %i = %c1 to %count step %c1 iter_args(%previous = %init) -> memref<i32> {
    %buffer = memref.alloc() : memref<i32>
    memref.copy %previous, %buffer : memref<i32> to memref<i32>
    scf.yield %buffer : memref<i32>
  }
  return
}
