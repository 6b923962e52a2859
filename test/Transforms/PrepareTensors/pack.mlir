// RUN: %check_rewrite %s @hone_pipeline
// RUN: %check_rewrite %s prepare_tensors --allow-leaks | FileCheck %s --implicit-check-not='linalg.{{(un)?}}pack'

// Static shapes become reshapes and a transpose, dynamic ones a gather.
// CHECK-LABEL: func.func @static
// CHECK: tensor.expand_shape
// CHECK: linalg.transpose
// CHECK: linalg.transpose
// CHECK: tensor.collapse_shape
// CHECK-LABEL: func.func @dynamic
// CHECK: linalg.generic
// CHECK: tensor.extract %
// CHECK: linalg.generic
// CHECK: tensor.extract %
func.func @static(%t: tensor<2x3xi32>) {
  %nine = arith.constant 9 : i32
  %e = tensor.empty() : tensor<2x2x2xi32>
  %p = linalg.pack %t padding_value(%nine : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %flat = tensor.collapse_shape %p [[0, 1, 2]] : tensor<2x2x2xi32> into tensor<8xi32>
  call @show8(%flat) : (tensor<8xi32>) -> ()
  // prints: ( 1, 2, 4, 5, 3, 9, 6, 9 )
  %d = tensor.empty() : tensor<2x3xi32>
  %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %d : tensor<2x2x2xi32> -> tensor<2x3xi32>
  %back = tensor.collapse_shape %u [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  call @show6(%back) : (tensor<6xi32>) -> ()
  // prints: ( 1, 2, 3, 4, 5, 6 )
  return
}

func.func @dynamic(%t: tensor<2x3xi32>, %n: index) {
  %nine = arith.constant 9 : i32
  %e = tensor.empty(%n, %n) : tensor<?x2x?xi32>
  %p = linalg.pack %t padding_value(%nine : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%n] into %e : tensor<2x3xi32> -> tensor<?x2x?xi32>
  %known = tensor.cast %p : tensor<?x2x?xi32> to tensor<2x2x2xi32>
  %flat = tensor.collapse_shape %known [[0, 1, 2]] : tensor<2x2x2xi32> into tensor<8xi32>
  call @show8(%flat) : (tensor<8xi32>) -> ()
  // prints: ( 1, 2, 4, 5, 3, 9, 6, 9 )
  %d = tensor.empty() : tensor<2x3xi32>
  %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%n] into %d : tensor<?x2x?xi32> -> tensor<2x3xi32>
  %back = tensor.collapse_shape %u [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  call @show6(%back) : (tensor<6xi32>) -> ()
  // prints: ( 1, 2, 3, 4, 5, 6 )
  return
}

func.func @main() {
  %in = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %c2 = arith.constant 2 : index
  call @static(%in) : (tensor<2x3xi32>) -> ()
  call @dynamic(%in, %c2) : (tensor<2x3xi32>, index) -> ()
  return
}

func.func private @show6(%t: tensor<6xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<6xi32>, vector<6xi32>
  vector.print %row : vector<6xi32>
  return
}

func.func private @show8(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
