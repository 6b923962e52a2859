// RUN: %check_rewrite %s @hone_deallocate

// The buffer that is freed by hand must not be freed again; the other must not leak.
// at most: 0 extract_aligned_pointer_as_index
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%a : memref<4xi32>)
  memref.copy %a, %b : memref<4xi32> to memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  %x = memref.load %b[%c0] : memref<4xi32>
  return %x : i32
}

func.func @main() {
  %x = call @f() : () -> i32
  vector.print %x : i32
  // prints: 1
  return
}
