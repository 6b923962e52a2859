// RUN: %check_rewrite %s simplify_deallocs
// RUN: %check_rewrite %s @hone_deallocate

// Folding the two casts must not invalidate the analysis: the retained buffer stays alive, the other is freed.
// at most: 0 extract_aligned_pointer_as_index
func.func @f(%go: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %true = arith.constant true
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%a : memref<4xi32>)
  linalg.fill ins(%i2 : i32) outs(%b : memref<4xi32>)
  %wide = memref.cast %a : memref<4xi32> to memref<?xi32>
  %back = memref.cast %wide : memref<?xi32> to memref<4xi32>
  %pick = scf.if %go -> memref<4xi32> {
    scf.yield %back : memref<4xi32>
  } else {
    scf.yield %b : memref<4xi32>
  }
  %own = bufferization.dealloc (%a, %b : memref<4xi32>, memref<4xi32>) if (%true, %true) retain (%pick : memref<4xi32>)
  %x = memref.load %pick[%c0] : memref<4xi32>
  bufferization.dealloc (%pick : memref<4xi32>) if (%own)
  return %x : i32
}

func.func @main() {
  %true = arith.constant true
  %x = call @f(%true) : (i1) -> i32
  vector.print %x : i32
  // prints: 1
  return
}
