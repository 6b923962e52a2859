// RUN: %check_rewrite %s

// A write through the pointer of a writable to_buffer does not change a tensor that is still read.
// prints: 9
// prints: 5
func.func @main() {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %input = arith.constant dense<[3, 4]> : tensor<2xi32>
  %squares = arith.muli %input, %input : tensor<2xi32>
  %view = bufferization.to_buffer %squares : tensor<2xi32> to memref<2xi32>
  %address = memref.extract_aligned_pointer_as_index %view : memref<2xi32> -> index
  %integer = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %integer : i64 to !llvm.ptr
  llvm.store %five, %pointer : i32, !llvm.ptr
  %old = tensor.extract %squares[%c0] : tensor<2xi32>
  %new = memref.load %view[%c0] : memref<2xi32>
  vector.print %old : i32
  vector.print %new : i32
  return
}
