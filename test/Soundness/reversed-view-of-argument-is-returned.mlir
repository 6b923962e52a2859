// RUN: %check_rewrite %s

// A public function returns a copy of a reversed view of its argument, in a buffer with that negative stride.
// prints: 3
// prints: 1
func.func @reverse(%a: memref<3xi32>, %last: index) -> memref<3xi32, strided<[-1], offset: ?>> {
  %view = memref.subview %a[%last] [3] [-1] : memref<3xi32> to memref<3xi32, strided<[-1], offset: ?>>
  return %view : memref<3xi32, strided<[-1], offset: ?>>
}
memref.global "private" constant @data : memref<3xi32> = dense<[1, 2, 3]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %data = memref.get_global @data : memref<3xi32>
  %reversed = call @reverse(%data, %c2) : (memref<3xi32>, index) -> memref<3xi32, strided<[-1], offset: ?>>
  %first = memref.load %reversed[%c0] : memref<3xi32, strided<[-1], offset: ?>>
  %last = memref.load %reversed[%c2] : memref<3xi32, strided<[-1], offset: ?>>
  vector.print %first : i32
  vector.print %last : i32
  return
}
