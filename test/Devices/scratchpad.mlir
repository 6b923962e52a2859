// RUN: %simulate_kernel %root/examples/devices/scratchpad.mlir --reference %s | FileCheck %s

// Two DMA buffers alternate, and share one arena with three temporaries.
// CHECK:     memref.global {{.*}} memref<65536xi8, 1>
// CHECK-NOT: memref.alloc{{.*}}, 1>

func.func @reference(%input: memref<8x4096xf32>, %output: memref<8x4096xf32>) {
  linalg.square ins(%input : memref<8x4096xf32>) outs(%output : memref<8x4096xf32>)
  linalg.add ins(%input, %output : memref<8x4096xf32>, memref<8x4096xf32>) outs(%output : memref<8x4096xf32>)
  linalg.mul ins(%input, %output : memref<8x4096xf32>, memref<8x4096xf32>) outs(%output : memref<8x4096xf32>)
  return
}
