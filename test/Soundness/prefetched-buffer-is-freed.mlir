// RUN: %check_rewrite %s

// A buffer that affine.prefetch names is freed.
// steps: hone_deallocate
// prints: 7
func.func @main() {
  %seven = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<4xi32>
  affine.store %seven, %buffer[0] : memref<4xi32>
  affine.prefetch %buffer[0], read, locality<3>, data : memref<4xi32>
  %element = affine.load %buffer[0] : memref<4xi32>
  vector.print %element : i32
  return
}
