// RUN: %check_rewrite %s | FileCheck %s
// RUN: %check_rewrite %s hone_cpu_pipeline --no-run | grep hone.promoted | count 5

// A buffer that the schedule asked for is marked, and so survives the pipeline.
// steps: hone_pipeline
// Each case takes %a = [[1, 2, 3], [4, 5, 6]] and %b = [[1, 0, 2], [0, 1, 1]].

!wide = tensor<2x3xi32>
!square = tensor<2x2xi32>

// CHECK-LABEL: func.func @nofold_pad(
func.func @nofold_pad(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc() {{.*}}hone.promoted
  %tile = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : !wide to !square
  %copy = tensor.pad %tile nofold low[0, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %i0 : i32
  } : !square to !square
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%copy, %copy : !square, !square) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @alloc_tensor_copy(
func.func @alloc_tensor_copy(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc() {{.*}}hone.promoted
  %tile = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : !wide to !square
  %copy = bufferization.alloc_tensor() copy(%tile) : !square
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%copy, %copy : !square, !square) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @copy_into_alloc_tensor(
func.func @copy_into_alloc_tensor(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc() {{.*}}hone.promoted
  %tile = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : !wide to !square
  %buffer = bufferization.alloc_tensor() : !square
  %copy = linalg.copy ins(%tile : !square) outs(%buffer : !square) -> !square
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%copy, %copy : !square, !square) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @promote_tensor(
func.func @promote_tensor(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc() {{.*}}hone.promoted
  %tile = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : !wide to !square
  %buffer = bufferization.alloc_tensor() : !square
  %copy = bufferization.materialize_in_destination %tile in %buffer : (!square, !square) -> !square
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%copy, %copy : !square, !square) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @copy_of_slice(
func.func @copy_of_slice(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc() {{.*}}hone.promoted
  %tile = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : !wide to !square
  %buffer = tensor.empty() : !square
  %copy = linalg.copy ins(%tile : !square) outs(%buffer : !square) -> !square
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%copy, %copy : !square, !square) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @foldable_pad(
func.func @foldable_pad(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK-NOT: hone.promoted
  %tile = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : !wide to !square
  %copy = tensor.pad %tile low[0, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %i0 : i32
  } : !square to !square
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%copy, %copy : !square, !square) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
  %b = arith.constant dense<[[1, 0, 2], [0, 1, 1]]> : !wide
  %nofold_pad = func.call @nofold_pad(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 9, 12 ), ( 24, 33 ) )
  %nofold_pad_vector = vector.transfer_read %nofold_pad[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %nofold_pad_vector : vector<2x2xi32>
  %alloc_tensor_copy = func.call @alloc_tensor_copy(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 9, 12 ), ( 24, 33 ) )
  %alloc_tensor_copy_vector = vector.transfer_read %alloc_tensor_copy[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %alloc_tensor_copy_vector : vector<2x2xi32>
  %copy_into_alloc_tensor = func.call @copy_into_alloc_tensor(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 9, 12 ), ( 24, 33 ) )
  %copy_into_alloc_tensor_vector = vector.transfer_read %copy_into_alloc_tensor[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %copy_into_alloc_tensor_vector : vector<2x2xi32>
  %promote_tensor = func.call @promote_tensor(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 9, 12 ), ( 24, 33 ) )
  %promote_tensor_vector = vector.transfer_read %promote_tensor[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %promote_tensor_vector : vector<2x2xi32>
  %copy_of_slice = func.call @copy_of_slice(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 9, 12 ), ( 24, 33 ) )
  %copy_of_slice_vector = vector.transfer_read %copy_of_slice[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %copy_of_slice_vector : vector<2x2xi32>
  %foldable_pad = func.call @foldable_pad(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 9, 12 ), ( 24, 33 ) )
  %foldable_pad_vector = vector.transfer_read %foldable_pad[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %foldable_pad_vector : vector<2x2xi32>
  return
}
