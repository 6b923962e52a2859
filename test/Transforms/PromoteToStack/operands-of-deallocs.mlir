// RUN: %check_rewrite %s

// The base buffers and address comparisons that only the erased deallocs used are erased with them.
// steps: promote_to_stack
// at most: 0 memref\.dealloc|extract_strided_metadata|extract_aligned_pointer_as_index

func.func @f(%flag: i1, %i: index, %x: i32) {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  %chosen = arith.select %flag, %a, %b : memref<4xi32>
  memref.store %x, %chosen[%i] : memref<4xi32>
  %y = memref.load %chosen[%i] : memref<4xi32>
  vector.print %y : i32
  %a_address = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %chosen_address = memref.extract_aligned_pointer_as_index %chosen : memref<4xi32> -> index
  %is_a = arith.cmpi eq, %a_address, %chosen_address : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %chosen : memref<4xi32> -> memref<i32>, index, index, index
  memref.dealloc %base : memref<i32>
  scf.if %is_a {
    memref.dealloc %b : memref<4xi32>
  }
  %is_b = arith.cmpi ne, %a_address, %chosen_address : index
  scf.if %is_b {
    memref.dealloc %a : memref<4xi32>
  }
  return
}

func.func @main() {
  %true = arith.constant true
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  // prints: 7
  call @f(%true, %c1, %seven) : (i1, index, i32) -> ()
  return
}
