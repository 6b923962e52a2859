// RUN: %check_rewrite %s --no-run | FileCheck %s

// A layout with a symbol, or with gaps, does not give the size of the buffer.
// steps: promote_to_stack

// CHECK-LABEL: func.func @symbol(
func.func @symbol(%offset: index) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc()[
  %t = memref.alloc()[%offset] : memref<4xi32, strided<[1], offset: ?>>
  memref.store %i1, %t[%c0] : memref<4xi32, strided<[1], offset: ?>>
  %x = memref.load %t[%c0] : memref<4xi32, strided<[1], offset: ?>>
  memref.dealloc %t : memref<4xi32, strided<[1], offset: ?>>
  return %x : i32
}

// CHECK-LABEL: func.func @gaps(
func.func @gaps() -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  %t = memref.alloc() : memref<4xi32, strided<[1000000]>>
  memref.store %i1, %t[%c0] : memref<4xi32, strided<[1000000]>>
  %x = memref.load %t[%c0] : memref<4xi32, strided<[1000000]>>
  memref.dealloc %t : memref<4xi32, strided<[1000000]>>
  return %x : i32
}
