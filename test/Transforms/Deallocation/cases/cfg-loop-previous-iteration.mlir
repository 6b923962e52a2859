// RUN: %check_rewrite %s simplify_deallocs
// RUN: %check_rewrite %s @hone_deallocate

// The block argument and the fresh buffer differ, so the old one must be freed on every iteration.
// at most: 0 extract_aligned_pointer_as_index
func.func @f(%seed: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %false = arith.constant false
  cf.br ^loop(%seed, %false, %c0 : memref<4xi32>, i1, index)
^loop(%old: memref<4xi32>, %own: i1, %k: index):
  %new = memref.alloc() : memref<4xi32>
  %next = arith.addi %k, %c1 : index
  %more = arith.cmpi ult, %next, %c3 : index
  linalg.add ins(%old, %old : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
  cf.br ^latch
^latch:
  %kept = bufferization.dealloc (%old, %new : memref<4xi32>, memref<4xi32>) if (%own, %true) retain (%new : memref<4xi32>)
  cf.cond_br %more, ^loop(%new, %kept, %next : memref<4xi32>, i1, index), ^done
^done:
  %x = memref.load %new[%c0] : memref<4xi32>
  bufferization.dealloc (%new : memref<4xi32>) if (%kept)
  return %x : i32
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %m = memref.alloca() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%m : memref<4xi32>)
  %x = call @f(%m) : (memref<4xi32>) -> i32
  vector.print %x : i32
  // prints: 8
  return
}
