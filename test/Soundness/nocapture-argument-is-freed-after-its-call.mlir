// RUN: %check_rewrite %s | FileCheck %s

// `hone.nocapture` lets a buffer go right after the call, and says that the result is another buffer.
// steps: hone_deallocate
// CHECK:      call @scale
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: call @flush
func.func private @scale(memref<4xf32> {hone.nocapture}) -> memref<4xf32>
func.func private @flush()
func.func @f() {
  %buffer = memref.alloc() : memref<4xf32>
  %result = call @scale(%buffer) : (memref<4xf32>) -> memref<4xf32>
  call @flush() : () -> ()
  return
}
