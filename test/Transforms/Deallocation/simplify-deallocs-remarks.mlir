// RUN: hone-opt %s --hone-simplify-deallocs --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: Function=owned_buffer | Op=bufferization.dealloc, Remark="replaced by deallocs after the last uses"
func.func @owned_buffer() {
  %true = arith.constant true
  %buffer = memref.alloc() : memref<i32>
  bufferization.dealloc (%buffer : memref<i32>) if (%true)
  return
}

// CHECK-DAG: Function=distinct_buffers | Op=bufferization.dealloc, Remark="simplified by what is known of its buffers and flags"
func.func @distinct_buffers(%condition: i1) {
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  bufferization.dealloc (%a, %b : memref<i32>, memref<i32>) if (%condition, %condition)
  return
}

// CHECK-DAG: Function=unknown_condition | Op=bufferization.dealloc, Reason="the condition is known only at run time"
func.func @unknown_condition(%buffer: memref<i32>, %condition: i1) {
  bufferization.dealloc (%buffer : memref<i32>) if (%condition)
  return
}

// CHECK-DAG: Function=unknown_aliasing | Op=bufferization.dealloc, Reason="whether these buffers alias is known only at run time"
func.func @unknown_aliasing(%a: memref<i32>, %b: memref<i32>, %condition: i1) {
  bufferization.dealloc (%a, %b : memref<i32>, memref<i32>) if (%condition, %condition)
  return
}
