// RUN: %check_rewrite %s @hone_deallocate

// Two values from one alloc op are different allocations when they belong to different iterations.
// No leak, no double free, no use after free.
// at most: 0 extract_aligned_pointer_as_index
func.func @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %first = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%first : memref<4xi32>)
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%older = %first, %old = %first) -> (memref<4xi32>, memref<4xi32>) {
    %new = memref.alloc() : memref<4xi32>
    linalg.add ins(%older, %old : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    scf.yield %old, %new : memref<4xi32>, memref<4xi32>
  }
  %x = memref.load %r#0[%c0] : memref<4xi32>
  %y = memref.load %r#1[%c0] : memref<4xi32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = call @f(%c4) : (index) -> i32
  vector.print %a : i32
  // prints: 13
  %b = call @f(%c0) : (index) -> i32
  vector.print %b : i32
  // prints: 2
  return
}
