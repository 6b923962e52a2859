// RUN: %check_rewrite %s

// A copy of an argument stays before an llvm.store that writes to that argument through its pointer.
// prints: 7
func.func @exchange_first(%data: memref<4xi32>, %value: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %snapshot = memref.alloc() : memref<4xi32>
  memref.copy %data, %snapshot : memref<4xi32> to memref<4xi32>
  %address = memref.extract_aligned_pointer_as_index %data : memref<4xi32> -> index
  %integer = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %integer : i64 to !llvm.ptr
  llvm.store %value, %pointer : i32, !llvm.ptr
  %old = memref.load %snapshot[%c0] : memref<4xi32>
  return %old : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %nine = arith.constant 9 : i32
  %data = memref.alloca() : memref<4xi32>
  memref.store %seven, %data[%c0] : memref<4xi32>
  %old = call @exchange_first(%data, %nine) : (memref<4xi32>, i32) -> i32
  vector.print %old : i32
  return
}
