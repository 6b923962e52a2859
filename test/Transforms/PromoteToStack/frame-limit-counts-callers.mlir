// RUN: %check_rewrite %s | FileCheck %s

// The caller already uses all of max_frame_bytes, so its callee may add nothing.
// steps: "promote_to_stack {max_frame_bytes = 1024}"

// CHECK-LABEL: func.func private @callee(
func.func private @callee() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  %t = memref.alloc() : memref<128xi32>
  memref.store %i1, %t[%c0] : memref<128xi32>
  %x = memref.load %t[%c0] : memref<128xi32>
  // prints: 1
  vector.print %x : i32
  memref.dealloc %t : memref<128xi32>
  return
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %i1 = arith.constant 1 : i32
  %t = memref.alloca() : memref<256xi32>
  linalg.fill ins(%i1 : i32) outs(%t : memref<256xi32>)
  func.call @callee() : () -> ()
  return
}
