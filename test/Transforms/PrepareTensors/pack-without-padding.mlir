// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// A pack or an unpack without padding becomes one transpose from or into a view.
// steps: prepare_tensors
// Each case takes %a = [[1, 2, 3], [4, 5, 6]] and %b = [[1, 0, 2], [0, 1, 1]].

!wide = tensor<2x3xi32>

// CHECK-LABEL: func.func @outer_permutation(
func.func @outer_permutation(%a: !wide, %b: !wide) -> tensor<2x3x2xi32> {
  // CHECK-NOT: {{tensor.pad|tensor.insert_slice|linalg.copy}}
  // CHECK: linalg.transpose
  // CHECK-NOT: {{tensor.extract_slice|linalg.copy}}
  %grid = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>
  %r_init = tensor.empty() : tensor<2x3x2xi32>
  %r = linalg.pack %grid outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %r_init : tensor<3x4xi32> -> tensor<2x3x2xi32>
  return %r : tensor<2x3x2xi32>
}

// CHECK-LABEL: func.func @inner_permutation(
func.func @inner_permutation(%a: !wide, %b: !wide) -> tensor<1x2x2x3xi32> {
  // CHECK-NOT: {{tensor.pad|tensor.insert_slice|linalg.copy}}
  // CHECK: linalg.transpose
  // CHECK-NOT: {{tensor.extract_slice|linalg.copy}}
  %grid = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>
  %r_init = tensor.empty() : tensor<1x2x2x3xi32>
  %r = linalg.pack %grid inner_dims_pos = [1, 0] inner_tiles = [2, 3] into %r_init : tensor<3x4xi32> -> tensor<1x2x2x3xi32>
  return %r : tensor<1x2x2x3xi32>
}

// The permutation is not its own inverse.
// CHECK-LABEL: func.func @rotated_outer_dimensions(
func.func @rotated_outer_dimensions(%a: !wide, %b: !wide) -> tensor<2x1x3x2xi32> {
  // CHECK-NOT: {{tensor.pad|tensor.insert_slice|linalg.copy}}
  // CHECK: linalg.transpose
  // CHECK-NOT: {{tensor.extract_slice|linalg.copy}}
  %grid = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>
  %cube = tensor.expand_shape %grid [[0], [1, 2]] output_shape [3, 2, 2] : tensor<3x4xi32> into tensor<3x2x2xi32>
  %r_init = tensor.empty() : tensor<2x1x3x2xi32>
  %r = linalg.pack %cube outer_dims_perm = [1, 2, 0] inner_dims_pos = [2] inner_tiles = [2] into %r_init : tensor<3x2x2xi32> -> tensor<2x1x3x2xi32>
  return %r : tensor<2x1x3x2xi32>
}

// CHECK-LABEL: func.func @unpack(
func.func @unpack(%a: !wide, %b: !wide) -> tensor<3x2x2xi32> {
  // CHECK-NOT: {{tensor.pad|tensor.insert_slice|linalg.copy}}
  // CHECK: linalg.transpose
  // CHECK-NOT: {{tensor.extract_slice|linalg.copy}}
  %tiles = arith.constant dense<[[[[0, 1], [4, 5], [8, 9]]], [[[2, 3], [6, 7], [10, 11]]]]> : tensor<2x1x3x2xi32>
  %r_init = tensor.empty() : tensor<3x2x2xi32>
  %r = linalg.unpack %tiles outer_dims_perm = [1, 2, 0] inner_dims_pos = [2] inner_tiles = [2] into %r_init : tensor<2x1x3x2xi32> -> tensor<3x2x2xi32>
  return %r : tensor<3x2x2xi32>
}

// CHECK-LABEL: func.func @unpack_into_live_tensor(
func.func @unpack_into_live_tensor(%a: !wide, %b: !wide) -> !wide {
  // CHECK-NOT: {{tensor.pad|tensor.insert_slice|linalg.copy}}
  // CHECK: linalg.transpose
  // CHECK-NOT: {{tensor.extract_slice|linalg.copy}}
  %tiles = arith.constant dense<[[[1, 4], [2, 5], [3, 6]]]> : tensor<1x3x2xi32>
  %plain = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<1x3x2xi32> -> !wide
  %init = tensor.empty() : !wide
  %r = linalg.add ins(%plain, %b : !wide, !wide) outs(%init : !wide) -> !wide
  return %r : !wide
}

// CHECK-LABEL: func.func @padding(
func.func @padding(%a: !wide, %b: !wide) -> tensor<2x2x2xi32> {
  %i9 = arith.constant 9 : i32
  // CHECK: tensor.pad
  %r_init = tensor.empty() : tensor<2x2x2xi32>
  %r = linalg.pack %a padding_value(%i9 : i32) inner_dims_pos = [1] inner_tiles = [2] into %r_init : !wide -> tensor<2x2x2xi32>
  return %r : tensor<2x2x2xi32>
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
  %b = arith.constant dense<[[1, 0, 2], [0, 1, 1]]> : !wide
  %outer_permutation = func.call @outer_permutation(%a, %b) : (!wide, !wide) -> tensor<2x3x2xi32>
  // prints: ( ( ( 0, 1 ), ( 4, 5 ), ( 8, 9 ) ), ( ( 2, 3 ), ( 6, 7 ), ( 10, 11 ) ) )
  %outer_permutation_vector = vector.transfer_read %outer_permutation[%c0, %c0, %c0], %i0 : tensor<2x3x2xi32>, vector<2x3x2xi32>
  vector.print %outer_permutation_vector : vector<2x3x2xi32>
  %inner_permutation = func.call @inner_permutation(%a, %b) : (!wide, !wide) -> tensor<1x2x2x3xi32>
  // prints: ( ( ( ( 0, 4, 8 ), ( 1, 5, 9 ) ), ( ( 2, 6, 10 ), ( 3, 7, 11 ) ) ) )
  %inner_permutation_vector = vector.transfer_read %inner_permutation[%c0, %c0, %c0, %c0], %i0 : tensor<1x2x2x3xi32>, vector<1x2x2x3xi32>
  vector.print %inner_permutation_vector : vector<1x2x2x3xi32>
  %rotated_outer_dimensions = func.call @rotated_outer_dimensions(%a, %b) : (!wide, !wide) -> tensor<2x1x3x2xi32>
  // prints: ( ( ( ( 0, 1 ), ( 4, 5 ), ( 8, 9 ) ) ), ( ( ( 2, 3 ), ( 6, 7 ), ( 10, 11 ) ) ) )
  %rotated_outer_dimensions_vector = vector.transfer_read %rotated_outer_dimensions[%c0, %c0, %c0, %c0], %i0 : tensor<2x1x3x2xi32>, vector<2x1x3x2xi32>
  vector.print %rotated_outer_dimensions_vector : vector<2x1x3x2xi32>
  %unpack = func.call @unpack(%a, %b) : (!wide, !wide) -> tensor<3x2x2xi32>
  // prints: ( ( ( 0, 1 ), ( 2, 3 ) ), ( ( 4, 5 ), ( 6, 7 ) ), ( ( 8, 9 ), ( 10, 11 ) ) )
  %unpack_vector = vector.transfer_read %unpack[%c0, %c0, %c0], %i0 : tensor<3x2x2xi32>, vector<3x2x2xi32>
  vector.print %unpack_vector : vector<3x2x2xi32>
  %unpack_into_live_tensor = func.call @unpack_into_live_tensor(%a, %b) : (!wide, !wide) -> !wide
  // prints: ( ( 2, 2, 5 ), ( 4, 6, 7 ) )
  %unpack_into_live_tensor_vector = vector.transfer_read %unpack_into_live_tensor[%c0, %c0], %i0 : !wide, vector<2x3xi32>
  vector.print %unpack_into_live_tensor_vector : vector<2x3xi32>
  %padding = func.call @padding(%a, %b) : (!wide, !wide) -> tensor<2x2x2xi32>
  // prints: ( ( ( 1, 2 ), ( 3, 9 ) ), ( ( 4, 5 ), ( 6, 9 ) ) )
  %padding_vector = vector.transfer_read %padding[%c0, %c0, %c0], %i0 : tensor<2x2x2xi32>, vector<2x2x2xi32>
  vector.print %padding_vector : vector<2x2x2xi32>
  return
}
