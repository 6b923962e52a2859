// RUN: %check_rewrite %s @hone_deallocate

// Each iteration frees the previous buffer if it owns it; no run-time alias check is needed.
// count: 0 memref.extract_aligned_pointer_as_index
func.func @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %first = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%first : memref<4xi32>)
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%old = %first) -> memref<4xi32> {
    %new = memref.alloc() : memref<4xi32>
    linalg.add ins(%old, %old : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    scf.yield %new : memref<4xi32>
  }
  %x = memref.load %r[%c0] : memref<4xi32>
  return %x : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %x = call @f(%c3) : (index) -> i32
  vector.print %x : i32
  // prints: 8
  %y = call @f(%c0) : (index) -> i32
  vector.print %y : i32
  // prints: 1
  return
}
