// RUN: %check_rewrite %s --allow-leaks | FileCheck %s
// RUN: hone-opt %s --hone-fold-data-movement --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Each transpose, copy, broadcast or pad remains.
// steps: fold_data_movement
// Each case takes %a = [[1, 2, 3], [4, 5, 6]] and %b = [[1, 0, 2], [0, 1, 1]].

!wide = tensor<2x3xi32>
!tall = tensor<3x2xi32>
!square = tensor<2x2xi32>

// CHECK-LABEL: func.func @other_use(
func.func @other_use(%a: !wide, %b: !wide) -> !tall {
  %c0 = arith.constant 0 : index
  %i9 = arith.constant 9 : i32
  // CHECK: linalg.transpose
  // REMARK-DAG: Function=other_use |{{.*}}its result is materialized, since 'tensor.insert' cannot take it through an indexing map
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%b : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %changed = tensor.insert %i9 into %t[%c0, %c0] : !tall
  %init = tensor.empty() : !tall
  %r = linalg.add ins(%t, %changed : !tall, !tall) outs(%init : !tall) -> !tall
  return %r : !tall
}

// CHECK-LABEL: func.func @larger_stride(
func.func @larger_stride(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK: linalg.transpose
  // REMARK-DAG: Function=larger_stride |{{.*}}its result is materialized, since 'linalg.matmul' would read the source repeatedly with a larger stride
  %tall = arith.constant dense<[[1, 4], [2, 5], [3, 6]]> : !tall
  %t_init = tensor.empty() : !wide
  %t = linalg.transpose ins(%tall : !tall) outs(%t_init : !wide) permutation = [1, 0]
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%t, %tall : !wide, !tall) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @promoted_slice(
func.func @promoted_slice(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK: linalg.copy
  // REMARK-DAG: Function=promoted_slice |{{.*}}its result is materialized, since 'linalg.matmul' reads the packed elements repeatedly
  %tile = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : !wide to !square
  %copy_init = tensor.empty() : !square
  %copy = linalg.copy ins(%tile : !square) outs(%copy_init : !square) -> !square
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%copy, %copy : !square, !square) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @only_bound(
func.func @only_bound(%a: !wide, %b: !wide) -> tensor<3xi32> {
  %i0 = arith.constant 0 : i32
  // CHECK: linalg.broadcast
  // REMARK-DAG: Function=only_bound |{{.*}}its result is materialized, since 'linalg.reduce' takes the bound of a loop from this operand alone
  %row = tensor.extract_slice %b[0, 0] [1, 3] [1, 1] : !wide to tensor<3xi32>
  %rows_init = tensor.empty() : !wide
  %rows = linalg.broadcast ins(%row : tensor<3xi32>) outs(%rows_init : !wide) dimensions = [0]
  %zero_init = tensor.empty() : tensor<3xi32>
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : tensor<3xi32>) -> tensor<3xi32>
  %r = linalg.reduce { arith.addi } ins(%rows : !wide) outs(%zero : tensor<3xi32>) dimensions = [0]
  return %r : tensor<3xi32>
}

// CHECK-LABEL: func.func @convolution(
func.func @convolution(%a: !wide, %b: !wide) -> tensor<1x1xi32> {
  %i0 = arith.constant 0 : i32
  // CHECK: linalg.transpose
  // REMARK-DAG: Function=convolution |{{.*}}its result is materialized, since 'linalg.conv_2d' has fixed indexing maps
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%b : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %image = arith.constant dense<[[1, 4], [2, 5], [3, 6]]> : !tall
  %zero_init = tensor.empty() : tensor<1x1xi32>
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : tensor<1x1xi32>) -> tensor<1x1xi32>
  %r = linalg.conv_2d ins(%image, %t : !tall, !tall) outs(%zero : tensor<1x1xi32>) -> tensor<1x1xi32>
  return %r : tensor<1x1xi32>
}

// CHECK-LABEL: func.func @alloc_tensor(
func.func @alloc_tensor(%a: !wide, %b: !wide) -> !wide {
  // CHECK: linalg.copy
  %buffer = bufferization.alloc_tensor() : !wide
  %copy = linalg.copy ins(%b : !wide) outs(%buffer : !wide) -> !wide
  %init = tensor.empty() : !wide
  %r = linalg.add ins(%a, %copy : !wide, !wide) outs(%init : !wide) -> !wide
  return %r : !wide
}

// CHECK-LABEL: func.func @truncating_copy(
func.func @truncating_copy(%a: !wide, %b: !wide) -> !wide {
  // CHECK: linalg.copy
  %bits_init = tensor.empty() : tensor<2x3xi2>
  %bits = linalg.copy ins(%a : !wide) outs(%bits_init : tensor<2x3xi2>) -> tensor<2x3xi2>
  %init = tensor.empty() : !wide
  %r = linalg.copy ins(%bits : tensor<2x3xi2>) outs(%init : !wide) -> !wide
  return %r : !wide
}

// CHECK-LABEL: func.func @nofold_pad(
func.func @nofold_pad(%a: !wide, %b: !wide) -> !wide {
  %i0 = arith.constant 0 : i32
  // CHECK: tensor.pad {{.*}} nofold
  %padded = tensor.pad %b nofold low[0, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %i0 : i32
  } : !wide to !wide
  %init = tensor.empty() : !wide
  %r = linalg.add ins(%a, %padded : !wide, !wide) outs(%init : !wide) -> !wide
  return %r : !wide
}

// CHECK-LABEL: func.func @non_unit_reshape(
func.func @non_unit_reshape(%a: !wide, %b: !wide) -> tensor<6xi32> {
  // CHECK: linalg.transpose
  // REMARK-DAG: Function=non_unit_reshape |{{.*}}its result is materialized, since 'tensor.collapse_shape' cannot take it
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%a : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %flat = tensor.collapse_shape %t [[0, 1]] : !tall into tensor<6xi32>
  %init = tensor.empty() : tensor<6xi32>
  %r = linalg.add ins(%flat, %flat : tensor<6xi32>, tensor<6xi32>) outs(%init : tensor<6xi32>) -> tensor<6xi32>
  return %r : tensor<6xi32>
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
  %b = arith.constant dense<[[1, 0, 2], [0, 1, 1]]> : !wide
  %other_use = func.call @other_use(%a, %b) : (!wide, !wide) -> !tall
  // prints: ( ( 10, 0 ), ( 0, 2 ), ( 4, 2 ) )
  %other_use_vector = vector.transfer_read %other_use[%c0, %c0], %i0 : !tall, vector<3x2xi32>
  vector.print %other_use_vector : vector<3x2xi32>
  %larger_stride = func.call @larger_stride(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 14, 32 ), ( 32, 77 ) )
  %larger_stride_vector = vector.transfer_read %larger_stride[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %larger_stride_vector : vector<2x2xi32>
  %promoted_slice = func.call @promoted_slice(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 9, 12 ), ( 24, 33 ) )
  %promoted_slice_vector = vector.transfer_read %promoted_slice[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %promoted_slice_vector : vector<2x2xi32>
  %only_bound = func.call @only_bound(%a, %b) : (!wide, !wide) -> tensor<3xi32>
  // prints: ( 2, 0, 4 )
  %only_bound_vector = vector.transfer_read %only_bound[%c0], %i0 : tensor<3xi32>, vector<3xi32>
  vector.print %only_bound_vector : vector<3xi32>
  %convolution = func.call @convolution(%a, %b) : (!wide, !wide) -> tensor<1x1xi32>
  // prints: ( ( 18 ) )
  %convolution_vector = vector.transfer_read %convolution[%c0, %c0], %i0 : tensor<1x1xi32>, vector<1x1xi32>
  vector.print %convolution_vector : vector<1x1xi32>
  %alloc_tensor = func.call @alloc_tensor(%a, %b) : (!wide, !wide) -> !wide
  // prints: ( ( 2, 2, 5 ), ( 4, 6, 7 ) )
  %alloc_tensor_vector = vector.transfer_read %alloc_tensor[%c0, %c0], %i0 : !wide, vector<2x3xi32>
  vector.print %alloc_tensor_vector : vector<2x3xi32>
  %truncating_copy = func.call @truncating_copy(%a, %b) : (!wide, !wide) -> !wide
  // prints: ( ( 1, -2, -1 ), ( 0, 1, -2 ) )
  %truncating_copy_vector = vector.transfer_read %truncating_copy[%c0, %c0], %i0 : !wide, vector<2x3xi32>
  vector.print %truncating_copy_vector : vector<2x3xi32>
  %nofold_pad = func.call @nofold_pad(%a, %b) : (!wide, !wide) -> !wide
  // prints: ( ( 2, 2, 5 ), ( 4, 6, 7 ) )
  %nofold_pad_vector = vector.transfer_read %nofold_pad[%c0, %c0], %i0 : !wide, vector<2x3xi32>
  vector.print %nofold_pad_vector : vector<2x3xi32>
  %non_unit_reshape = func.call @non_unit_reshape(%a, %b) : (!wide, !wide) -> tensor<6xi32>
  // prints: ( 2, 8, 4, 10, 6, 12 )
  %non_unit_reshape_vector = vector.transfer_read %non_unit_reshape[%c0], %i0 : tensor<6xi32>, vector<6xi32>
  vector.print %non_unit_reshape_vector : vector<6xi32>
  return
}
