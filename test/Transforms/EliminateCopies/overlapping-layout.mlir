// RUN: %check_rewrite %s

// With a stride of 0, or rows that overlap, different indices are one element.
// steps: eliminate_copies

!broadcast = memref<4xi32, strided<[0]>>
!windows = memref<3x2xi32, strided<[1, 1]>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %storage = memref.alloca() : memref<4xi32>
  %broadcast = memref.reinterpret_cast %storage to offset: [0], sizes: [4], strides: [0] : memref<4xi32> to !broadcast
  memref.store %one, %broadcast[%c0] : !broadcast
  memref.store %two, %broadcast[%c1] : !broadcast
  %x = memref.load %broadcast[%c0] : !broadcast
  // prints: 2
  vector.print %x : i32
  %windows = memref.reinterpret_cast %storage to offset: [0], sizes: [3, 2], strides: [1, 1] : memref<4xi32> to !windows
  memref.store %one, %windows[%c0, %c1] : !windows
  memref.store %two, %windows[%c1, %c0] : !windows
  %y = memref.load %windows[%c0, %c1] : !windows
  // prints: 2
  vector.print %y : i32
  return
}
