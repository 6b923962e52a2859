// RUN: %check_rewrite %s | FileCheck %s

// After a fold, the reader still sees the contents that the source had at the transpose.
// steps: hone_pipeline
// Each case takes %a = [[1, 2, 3], [4, 5, 6]] and %b = [[1, 0, 2], [0, 1, 1]].

!wide = tensor<2x3xi32>
!square = tensor<2x2xi32>

// CHECK-LABEL: func.func @source_is_destination(
func.func @source_is_destination(%a: !wide, %b: !wide) -> !square {
  // CHECK: linalg.generic
  %tile = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : !wide to !square
  %init = tensor.empty() : !square
  %s = linalg.add ins(%tile, %tile : !square, !square) outs(%init : !square) -> !square
  %t_init = tensor.empty() : !square
  %t = linalg.transpose ins(%s : !square) outs(%t_init : !square) permutation = [1, 0]
  %r = linalg.sub ins(%t, %s : !square, !square) outs(%s : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @memref_is_written(
func.func @memref_is_written(%a: !wide, %b: !wide) -> !wide {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %buffer = memref.alloc() : memref<2x3xi32>
  linalg.fill ins(%i1 : i32) outs(%buffer : memref<2x3xi32>)
  %view = bufferization.to_tensor %buffer restrict : memref<2x3xi32> to !wide
  %copy_init = tensor.empty() : !wide
  %copy = linalg.copy ins(%view : !wide) outs(%copy_init : !wide) -> !wide
  linalg.fill ins(%i9 : i32) outs(%buffer : memref<2x3xi32>)
  %x = memref.load %buffer[%c0, %c0] : memref<2x3xi32>
  memref.dealloc %buffer : memref<2x3xi32>
  %init = tensor.empty() : !wide
  %sum = linalg.add ins(%a, %copy : !wide, !wide) outs(%init : !wide) -> !wide
  %r = tensor.insert %x into %sum[%c0, %c0] : !wide
  return %r : !wide
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
  %b = arith.constant dense<[[1, 0, 2], [0, 1, 1]]> : !wide
  %source_is_destination = func.call @source_is_destination(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 0, 4 ), ( -4, 0 ) )
  %source_is_destination_vector = vector.transfer_read %source_is_destination[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %source_is_destination_vector : vector<2x2xi32>
  %memref_is_written = func.call @memref_is_written(%a, %b) : (!wide, !wide) -> !wide
  // prints: ( ( 9, 3, 4 ), ( 5, 6, 7 ) )
  %memref_is_written_vector = vector.transfer_read %memref_is_written[%c0, %c0], %i0 : !wide, vector<2x3xi32>
  vector.print %memref_is_written_vector : vector<2x3xi32>
  return
}
