// RUN: %check_rewrite %s

// A buffer whose aligned pointer is only loaded from in the same block is freed, as after stock deallocation.
// steps: hone_deallocate
// prints: 7
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<4xi32>
  memref.store %seven, %buffer[%c0] : memref<4xi32>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<4xi32> -> index
  %integer = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %integer : i64 to !llvm.ptr
  %element = llvm.load %pointer : !llvm.ptr -> i32
  vector.print %element : i32
  return
}
