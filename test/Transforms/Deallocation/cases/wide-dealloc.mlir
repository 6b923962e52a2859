// RUN: %check_rewrite %s simplify_deallocs
// RUN: %check_rewrite %s @hone_deallocate

// All buffers are distinct: one plain free each, found in near-linear time when the list is widened.
// count: 0 memref.extract_aligned_pointer_as_index
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %true = arith.constant true
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %c = memref.alloc() : memref<4xi32>
  %d = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%a : memref<4xi32>)
  linalg.add ins(%a, %a : memref<4xi32>, memref<4xi32>) outs(%b : memref<4xi32>)
  linalg.add ins(%b, %b : memref<4xi32>, memref<4xi32>) outs(%c : memref<4xi32>)
  linalg.add ins(%c, %c : memref<4xi32>, memref<4xi32>) outs(%d : memref<4xi32>)
  %x = memref.load %d[%c0] : memref<4xi32>
  bufferization.dealloc (%a, %b, %c, %d : memref<4xi32>, memref<4xi32>, memref<4xi32>, memref<4xi32>) if (%true, %true, %true, %true)
  return %x : i32
}

func.func @main() {
  %x = call @f() : () -> i32
  vector.print %x : i32
  // prints: 8
  return
}
