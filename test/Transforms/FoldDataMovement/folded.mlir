// RUN: %check_rewrite %s --allow-leaks | FileCheck %s
// RUN: hone-opt %s --hone-fold-data-movement --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Readers take the source through their indexing maps, and keep their names where they can.
// steps: fold_data_movement
// Each case takes %a = [[1, 2, 3], [4, 5, 6]] and %b = [[1, 0, 2], [0, 1, 1]].

!wide = tensor<2x3xi32>
!tall = tensor<3x2xi32>
!square = tensor<2x2xi32>

// CHECK-LABEL: func.func @matmul(
func.func @matmul(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK-NOT: linalg.transpose
  // CHECK: linalg.matmul indexing_maps
  // REMARK-DAG: Function=matmul |{{.*}}reads the source of 'linalg.transpose' directly
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%b : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%a, %t : !wide, !tall) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @generic_transpose(
func.func @generic_transpose(%a: !wide, %b: !wide) -> !square {
  %i0 = arith.constant 0 : i32
  // CHECK-NOT: linalg.generic
  // CHECK: linalg.matmul indexing_maps
  %t_init = tensor.empty() : !tall
  %t = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]} ins(%b : !wide) outs(%t_init : !tall) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> !tall
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%a, %t : !wide, !tall) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @batch_matmul(
func.func @batch_matmul(%a: !wide, %b: !wide) -> tensor<1x2x2xi32> {
  %i0 = arith.constant 0 : i32
  // CHECK-NOT: linalg.transpose
  // CHECK: linalg.batch_matmul indexing_maps
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%b : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %lhs = tensor.expand_shape %a [[0, 1], [2]] output_shape [1, 2, 3] : !wide into tensor<1x2x3xi32>
  %rhs = tensor.expand_shape %t [[0, 1], [2]] output_shape [1, 3, 2] : !tall into tensor<1x3x2xi32>
  %zero_init = tensor.empty() : tensor<1x2x2xi32>
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  %r = linalg.batch_matmul ins(%lhs, %rhs : tensor<1x2x3xi32>, tensor<1x3x2xi32>) outs(%zero : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  return %r : tensor<1x2x2xi32>
}

// CHECK-LABEL: func.func @broadcast_batch(
func.func @broadcast_batch(%a: !wide, %b: !wide) -> tensor<2x2x2xi32> {
  %i0 = arith.constant 0 : i32
  // CHECK-NOT: linalg.broadcast
  // CHECK: linalg.batch_matmul indexing_maps
  %lhs_init = tensor.empty() : tensor<2x2x3xi32>
  %lhs = linalg.broadcast ins(%a : !wide) outs(%lhs_init : tensor<2x2x3xi32>) dimensions = [0]
  %rhs = arith.constant dense<[[[1, 0], [0, 1], [0, 0]], [[0, 0], [1, 0], [0, 1]]]> : tensor<2x3x2xi32>
  %zero_init = tensor.empty() : tensor<2x2x2xi32>
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  %r = linalg.batch_matmul ins(%lhs, %rhs : tensor<2x2x3xi32>, tensor<2x3x2xi32>) outs(%zero : tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  return %r : tensor<2x2x2xi32>
}

// CHECK-LABEL: func.func @copy(
func.func @copy(%a: !wide, %b: !wide) -> !wide {
  // CHECK-NOT: linalg.copy
  // CHECK: linalg.add
  %copy_init = tensor.empty() : !wide
  %copy = linalg.copy ins(%b : !wide) outs(%copy_init : !wide) -> !wide
  %init = tensor.empty() : !wide
  %r = linalg.add ins(%a, %copy : !wide, !wide) outs(%init : !wide) -> !wide
  return %r : !wide
}

// linalg.sub has fixed maps, so it becomes a generic.
// CHECK-LABEL: func.func @broadcast(
func.func @broadcast(%a: !wide, %b: !wide) -> !wide {
  // CHECK-NOT: linalg.broadcast
  // CHECK: linalg.generic
  %row = tensor.extract_slice %b[0, 0] [1, 3] [1, 1] : !wide to tensor<3xi32>
  %rows_init = tensor.empty() : !wide
  %rows = linalg.broadcast ins(%row : tensor<3xi32>) outs(%rows_init : !wide) dimensions = [0]
  %init = tensor.empty() : !wide
  %r = linalg.sub ins(%a, %rows : !wide, !wide) outs(%init : !wide) -> !wide
  return %r : !wide
}

// CHECK-LABEL: func.func @elementwise(
func.func @elementwise(%a: !wide, %b: !wide) -> !tall {
  // CHECK-NOT: linalg.transpose
  // CHECK: linalg.elementwise
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%b : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %u_init = tensor.empty() : !tall
  %u = linalg.transpose ins(%a : !wide) outs(%u_init : !tall) permutation = [1, 0]
  %init = tensor.empty() : !tall
  %r = linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%u, %t : !tall, !tall) outs(%init : !tall) -> !tall
  return %r : !tall
}

// CHECK-LABEL: func.func @transposes_compose(
func.func @transposes_compose(%a: !wide, %b: !wide) -> tensor<2x1x3xi32> {
  // CHECK: linalg.transpose
  // CHECK-NOT: linalg.transpose
  %cube = tensor.expand_shape %a [[0], [1, 2]] output_shape [2, 3, 1] : !wide into tensor<2x3x1xi32>
  %t_init = tensor.empty() : tensor<3x1x2xi32>
  %t = linalg.transpose ins(%cube : tensor<2x3x1xi32>) outs(%t_init : tensor<3x1x2xi32>) permutation = [1, 2, 0]
  %r_init = tensor.empty() : tensor<2x1x3xi32>
  %r = linalg.transpose ins(%t : tensor<3x1x2xi32>) outs(%r_init : tensor<2x1x3xi32>) permutation = [2, 1, 0]
  return %r : tensor<2x1x3xi32>
}

// CHECK-LABEL: func.func @reduction(
func.func @reduction(%a: !wide, %b: !wide) -> tensor<3xi32> {
  %i0 = arith.constant 0 : i32
  // CHECK-NOT: linalg.transpose
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%a : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %zero_init = tensor.empty() : tensor<3xi32>
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : tensor<3xi32>) -> tensor<3xi32>
  %r = linalg.reduce { arith.addi } ins(%t : !tall) outs(%zero : tensor<3xi32>) dimensions = [1]
  return %r : tensor<3xi32>
}

// CHECK-LABEL: func.func @map(
func.func @map(%a: !wide, %b: !wide) -> !tall {
  // CHECK-NOT: linalg.transpose
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%b : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %u_init = tensor.empty() : !tall
  %u = linalg.transpose ins(%a : !wide) outs(%u_init : !tall) permutation = [1, 0]
  %init = tensor.empty() : !tall
  %r = linalg.map { arith.subi } ins(%u, %t : !tall, !tall) outs(%init : !tall)
  return %r : !tall
}

// CHECK-LABEL: func.func @strided_slice(
func.func @strided_slice(%a: !wide, %b: !wide) -> !square {
  // CHECK-NOT: linalg.transpose
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%a : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %slice = tensor.extract_slice %t[0, 0] [2, 2] [2, 1] : !tall to !square
  %init = tensor.empty() : !square
  %r = linalg.copy ins(%slice : !square) outs(%init : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @rank_reducing_slice(
func.func @rank_reducing_slice(%a: !wide, %b: !wide) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  // CHECK-NOT: linalg.transpose
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%a : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %slice = tensor.extract_slice %t[%c1, 0] [1, 2] [1, 1] : !tall to tensor<2xi32>
  %offsets = arith.constant dense<[10, 20]> : tensor<2xi32>
  %init = tensor.empty() : tensor<2xi32>
  %r = linalg.add ins(%slice, %offsets : tensor<2xi32>, tensor<2xi32>) outs(%init : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// Each slice gets a transpose of its own size.
// CHECK-LABEL: func.func @slices_are_concatenated(
func.func @slices_are_concatenated(%a: !wide, %b: !wide) -> !tall {
  // CHECK-NOT: outs({{.*}} : tensor<3x2xi32>)
  // CHECK: tensor.concat
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%a : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %first = tensor.extract_slice %t[0, 0] [1, 2] [1, 1] : !tall to tensor<1x2xi32>
  %rest = tensor.extract_slice %t[1, 0] [2, 2] [1, 1] : !tall to !square
  %r = tensor.concat dim(0) %rest, %first : (!square, tensor<1x2xi32>) -> !tall
  return %r : !tall
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
  %b = arith.constant dense<[[1, 0, 2], [0, 1, 1]]> : !wide
  %matmul = func.call @matmul(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 7, 5 ), ( 16, 11 ) )
  %matmul_vector = vector.transfer_read %matmul[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %matmul_vector : vector<2x2xi32>
  %generic_transpose = func.call @generic_transpose(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 7, 5 ), ( 16, 11 ) )
  %generic_transpose_vector = vector.transfer_read %generic_transpose[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %generic_transpose_vector : vector<2x2xi32>
  %batch_matmul = func.call @batch_matmul(%a, %b) : (!wide, !wide) -> tensor<1x2x2xi32>
  // prints: ( ( ( 7, 5 ), ( 16, 11 ) ) )
  %batch_matmul_vector = vector.transfer_read %batch_matmul[%c0, %c0, %c0], %i0 : tensor<1x2x2xi32>, vector<1x2x2xi32>
  vector.print %batch_matmul_vector : vector<1x2x2xi32>
  %broadcast_batch = func.call @broadcast_batch(%a, %b) : (!wide, !wide) -> tensor<2x2x2xi32>
  // prints: ( ( ( 1, 2 ), ( 4, 5 ) ), ( ( 2, 3 ), ( 5, 6 ) ) )
  %broadcast_batch_vector = vector.transfer_read %broadcast_batch[%c0, %c0, %c0], %i0 : tensor<2x2x2xi32>, vector<2x2x2xi32>
  vector.print %broadcast_batch_vector : vector<2x2x2xi32>
  %copy = func.call @copy(%a, %b) : (!wide, !wide) -> !wide
  // prints: ( ( 2, 2, 5 ), ( 4, 6, 7 ) )
  %copy_vector = vector.transfer_read %copy[%c0, %c0], %i0 : !wide, vector<2x3xi32>
  vector.print %copy_vector : vector<2x3xi32>
  %broadcast = func.call @broadcast(%a, %b) : (!wide, !wide) -> !wide
  // prints: ( ( 0, 2, 1 ), ( 3, 5, 4 ) )
  %broadcast_vector = vector.transfer_read %broadcast[%c0, %c0], %i0 : !wide, vector<2x3xi32>
  vector.print %broadcast_vector : vector<2x3xi32>
  %elementwise = func.call @elementwise(%a, %b) : (!wide, !wide) -> !tall
  // prints: ( ( 0, 4 ), ( 2, 4 ), ( 1, 5 ) )
  %elementwise_vector = vector.transfer_read %elementwise[%c0, %c0], %i0 : !tall, vector<3x2xi32>
  vector.print %elementwise_vector : vector<3x2xi32>
  %transposes_compose = func.call @transposes_compose(%a, %b) : (!wide, !wide) -> tensor<2x1x3xi32>
  // prints: ( ( ( 1, 2, 3 ) ), ( ( 4, 5, 6 ) ) )
  %transposes_compose_vector = vector.transfer_read %transposes_compose[%c0, %c0, %c0], %i0 : tensor<2x1x3xi32>, vector<2x1x3xi32>
  vector.print %transposes_compose_vector : vector<2x1x3xi32>
  %reduction = func.call @reduction(%a, %b) : (!wide, !wide) -> tensor<3xi32>
  // prints: ( 5, 7, 9 )
  %reduction_vector = vector.transfer_read %reduction[%c0], %i0 : tensor<3xi32>, vector<3xi32>
  vector.print %reduction_vector : vector<3xi32>
  %map = func.call @map(%a, %b) : (!wide, !wide) -> !tall
  // prints: ( ( 0, 4 ), ( 2, 4 ), ( 1, 5 ) )
  %map_vector = vector.transfer_read %map[%c0, %c0], %i0 : !tall, vector<3x2xi32>
  vector.print %map_vector : vector<3x2xi32>
  %strided_slice = func.call @strided_slice(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 1, 4 ), ( 3, 6 ) )
  %strided_slice_vector = vector.transfer_read %strided_slice[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %strided_slice_vector : vector<2x2xi32>
  %rank_reducing_slice = func.call @rank_reducing_slice(%a, %b) : (!wide, !wide) -> tensor<2xi32>
  // prints: ( 12, 25 )
  %rank_reducing_slice_vector = vector.transfer_read %rank_reducing_slice[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %rank_reducing_slice_vector : vector<2xi32>
  %slices_are_concatenated = func.call @slices_are_concatenated(%a, %b) : (!wide, !wide) -> !tall
  // prints: ( ( 2, 5 ), ( 3, 6 ), ( 1, 4 ) )
  %slices_are_concatenated_vector = vector.transfer_read %slices_are_concatenated[%c0, %c0], %i0 : !tall, vector<3x2xi32>
  vector.print %slices_are_concatenated_vector : vector<3x2xi32>
  return
}
