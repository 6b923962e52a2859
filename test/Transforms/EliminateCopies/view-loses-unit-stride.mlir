// RUN: %check_rewrite %s

// A view that drops a trailing unit dimension has a unit stride only in the temporary, and vector.load needs one.
// steps: eliminate_copies

memref.global "private" constant @values : memref<4x2xi32> = dense<[[1, 2], [3, 4], [5, 6], [7, 8]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %values = memref.get_global @values : memref<4x2xi32>
  %column = memref.subview %values[0, 0] [4, 1] [1, 1] : memref<4x2xi32> to memref<4x1xi32, strided<[2, 1]>>
  %packed = memref.alloca() : memref<4x1xi32>
  memref.copy %column, %packed : memref<4x1xi32, strided<[2, 1]>> to memref<4x1xi32>
  %flat = memref.subview %packed[0, 0] [4, 1] [1, 1] : memref<4x1xi32> to memref<4xi32, strided<[1]>>
  %v = vector.load %flat[%c0] : memref<4xi32, strided<[1]>>, vector<4xi32>
  // prints: ( 1, 3, 5, 7 )
  vector.print %v : vector<4xi32>
  return
}
