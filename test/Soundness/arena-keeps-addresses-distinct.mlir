// RUN: %check_rewrite %s

// Two buffers that the program has not freed yet have different addresses.
// steps: plan_memory
// prints: 0
func.func @main() {
  %first = memref.alloc() : memref<4xi32>
  %first_address = memref.extract_aligned_pointer_as_index %first : memref<4xi32> -> index
  %second = memref.alloc() : memref<4xi32>
  %second_address = memref.extract_aligned_pointer_as_index %second : memref<4xi32> -> index
  %is_same = arith.cmpi eq, %first_address, %second_address : index
  vector.print %is_same : i1
  memref.dealloc %first : memref<4xi32>
  memref.dealloc %second : memref<4xi32>
  return
}
