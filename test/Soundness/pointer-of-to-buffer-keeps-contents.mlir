// RUN: %check_rewrite %s

// A tensor whose buffer is read through its aligned pointer is not overwritten before that read.
// prints: 9
// prints: 1
// may leak
func.func @main() {
  %c0 = arith.constant 0 : index
  %input = arith.constant dense<[3, 4, 5, 6]> : tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %squares = linalg.mul ins(%input, %input : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %view = bufferization.to_buffer %squares read_only : tensor<4xi32> to memref<4xi32>
  %address = memref.extract_aligned_pointer_as_index %view : memref<4xi32> -> index
  %integer = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %integer : i64 to !llvm.ptr
  %second_empty = tensor.empty() : tensor<4xi32>
  %ones = linalg.div ins(%squares, %squares : tensor<4xi32>, tensor<4xi32>) outs(%second_empty : tensor<4xi32>) -> tensor<4xi32>
  %square = llvm.load %pointer : !llvm.ptr -> i32
  %one = tensor.extract %ones[%c0] : tensor<4xi32>
  vector.print %square : i32
  vector.print %one : i32
  return
}
