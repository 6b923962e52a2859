// RUN: %check_rewrite %s | FileCheck %s

// A buffer is freed after the wait of the last asynchronous op that uses it, and never without one.
// steps: hone_deallocate

// CHECK-LABEL: @dma
// CHECK:     memref.dma_wait %{{.*}}[%c1]
// CHECK-NOT: memref.dealloc
// CHECK:     memref.dma_wait %{{.*}}[%c0]
// CHECK-NEXT: memref.dealloc
func.func @dma(%output: memref<4xi32, 1>, %tags: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %source = memref.alloc() : memref<4xi32>
  memref.dma_start %source[%c0], %output[%c0], %c4, %tags[%c0] : memref<4xi32>, memref<4xi32, 1>, memref<2xi32>
  memref.dma_wait %tags[%c1], %c4 : memref<2xi32>
  memref.dma_wait %tags[%c0], %c4 : memref<2xi32>
  return
}

// CHECK-LABEL: @chained_tokens
// CHECK-NOT:  memref.dealloc
// CHECK:      gpu.wait [
// CHECK-NEXT: memref.dealloc
func.func @chained_tokens(%device: memref<4xi32>, %zero: i32) {
  %source = memref.alloc() : memref<4xi32>
  %start = gpu.wait async
  %copied = gpu.memcpy async [%start] %device, %source : memref<4xi32>, memref<4xi32>
  %cleared = gpu.memset async [%copied] %device, %zero : memref<4xi32>, i32
  gpu.wait [%cleared]
  return
}

// CHECK-LABEL: @region
// CHECK-NOT:  memref.dealloc
// CHECK:      async.await
// CHECK-NEXT: memref.dealloc
func.func @region(%output: memref<4xi32>) {
  %source = memref.alloc() : memref<4xi32>
  %done = async.execute {
    memref.copy %source, %output : memref<4xi32> to memref<4xi32>
    async.yield
  }
  async.await %done : !async.token
  return
}

// CHECK-LABEL: @without_wait
// CHECK-NOT: memref.dealloc
func.func @without_wait(%output: memref<4xi32>) -> !async.token {
  %source = memref.alloc() : memref<4xi32>
  %done = async.execute {
    memref.copy %source, %output : memref<4xi32> to memref<4xi32>
    async.yield
  }
  return %done : !async.token
}
