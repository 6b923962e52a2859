// RUN: %check_rewrite %s @hone_deallocate

// The interface of a loop that never runs reports no flow through its body.
func.func @main() {
  %i7 = arith.constant 7 : i32
  %first = memref.alloc() : memref<i32>
  memref.store %i7, %first[] : memref<i32>
  %r:2 = affine.for %i = 0 to 0 iter_args(%a = %first, %b = %first) -> (memref<i32>, memref<i32>) {
    %new = memref.alloc() : memref<i32>
    memref.copy %b, %new : memref<i32> to memref<i32>
    affine.yield %new, %first : memref<i32>, memref<i32>
  }
  %x = memref.load %r#0[] : memref<i32>
  vector.print %x : i32
  // prints: 7
  return
}
