// RUN: hone-opt %s --hone-plan-memory --hone-report=file=%t.html -o /dev/null && FileCheck %s < %t.html

// Two buffers share the bytes of the arena, one after the other. The small copy in the loop moves the most.
// CHECK: Arena of 256 B
// CHECK: <rect class='slot' x='{{[0-9]+}}' y='0.00' {{.*}}height='1000.00'><title>256 B at offset 0
// CHECK: <rect class='slot' x='{{[0-9]+}}' y='750.00' {{.*}}height='250.00'><title>64 B at offset 0
// CHECK: Copies (2)
// CHECK: <td>6.2 KiB<td><code>memref.copy
// CHECK: <td>256 B<td><code>memref.copy
func.func @f(%large: memref<64xf32>, %small: memref<16xf32>) {
  %first = memref.alloc() : memref<64xf32>
  memref.copy %large, %first : memref<64xf32> to memref<64xf32>
  %second = memref.alloc() : memref<16xf32>
  affine.for %i = 0 to 100 {
    memref.copy %small, %second : memref<16xf32> to memref<16xf32>
  }
  return
}
