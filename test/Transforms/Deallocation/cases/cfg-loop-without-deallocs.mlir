// RUN: %check_rewrite %s @hone_deallocate

// A buffer allocated in a branch loop must be freed on every iteration.
// at most: 0 extract_aligned_pointer_as_index
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  cf.br ^loop(%i0 : i32)
^loop(%k: i32):
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k : i32) outs(%m : memref<4xi32>)
  %x = memref.load %m[%c0] : memref<4xi32>
  %next = arith.addi %x, %i1 : i32
  %more = arith.cmpi slt, %next, %i3 : i32
  cf.cond_br %more, ^loop(%next : i32), ^done
^done:
  return %next : i32
}

func.func @main() {
  %x = call @f() : () -> i32
  vector.print %x : i32
  // prints: 3
  return
}
