// RUN: %check_rewrite %s simplify_deallocs
// RUN: %check_rewrite %s @hone_deallocate

// The buffer and its view are one allocation: exactly one free.
// at most: 0 extract_aligned_pointer_as_index
func.func @f(%p: i1, %q: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%a : memref<4xi32>)
  %view = memref.cast %a : memref<4xi32> to memref<?xi32>
  %x = memref.load %view[%c0] : memref<?xi32>
  bufferization.dealloc (%a, %a, %view : memref<4xi32>, memref<4xi32>, memref<?xi32>) if (%p, %q, %q)
  return %x : i32
}

func.func @main() {
  %true = arith.constant true
  %x = call @f(%true, %true) : (i1, i1) -> i32
  vector.print %x : i32
  // prints: 1
  return
}
