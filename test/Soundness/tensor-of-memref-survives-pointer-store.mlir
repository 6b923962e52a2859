// RUN: %check_rewrite %s

// A tensor from to_tensor keeps its value when the memref is then written through its aligned pointer.
// prints: 7
// may leak
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %nine = arith.constant 9 : i32
  %buffer = memref.alloca() : memref<4xi32>
  memref.store %seven, %buffer[%c0] : memref<4xi32>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<4xi32> -> index
  %integer = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %integer : i64 to !llvm.ptr
  %snapshot = bufferization.to_tensor %buffer : memref<4xi32> to tensor<4xi32>
  llvm.store %nine, %pointer : i32, !llvm.ptr
  %element = tensor.extract %snapshot[%c0] : tensor<4xi32>
  vector.print %element : i32
  return
}
