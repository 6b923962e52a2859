// RUN: hone-opt %s --hone-sink-allocations --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

func.func @late_use(%x: i32) -> i32 {
  // CHECK: :[[@LINE+1]]:{{.*}} Op=memref.alloc, Remark="moved down to its first use"
  %buffer = memref.alloc() : memref<i32>
  %sum = arith.addi %x, %x : i32
  memref.store %sum, %buffer[] : memref<i32>
  %result = memref.load %buffer[] : memref<i32>
  return %result : i32
}
