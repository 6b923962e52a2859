// RUN: %check_rewrite %s @hone_deallocate

// The scf.if result is read in the last block, so neither edge may free it.
// at most: 0 extract_aligned_pointer_as_index
func.func @f(%m: memref<4xi32>, %p: i1, %q: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %v = scf.if %q -> memref<4xi32> {
    scf.yield %m : memref<4xi32>
  } else {
    %new = memref.alloc() : memref<4xi32>
    memref.store %i3, %new[%c0] : memref<4xi32>
    scf.yield %new : memref<4xi32>
  }
  cf.cond_br %p, ^side, ^join
^side:
  vector.print %i1 : i32
  cf.br ^join
^join:
  %x = memref.load %v[%c0] : memref<4xi32>
  return %x : i32
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %m = memref.alloca() : memref<4xi32>
  %x = call @f(%m, %true, %false) : (memref<4xi32>, i1, i1) -> i32
  // prints: 1
  vector.print %x : i32
  // prints: 3
  return
}
