// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// A slice has a dynamic type although its size is a constant.
// steps: fold_data_movement
// Each case takes %a = [[1, 2, 3], [4, 5, 6]] and %b = [[1, 0, 2], [0, 1, 1]].

!wide = tensor<2x3xi32>
!tall = tensor<3x2xi32>
!square = tensor<2x2xi32>

// CHECK-LABEL: func.func @size_two(
func.func @size_two(%a: !wide, %b: !wide) -> !square {
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%b : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %lhs = tensor.extract_slice %a[0, 0] [2, %c2] [1, 1] : !wide to tensor<2x?xi32>
  %rhs = tensor.extract_slice %t[0, 0] [%c2, 2] [1, 1] : !tall to tensor<?x2xi32>
  // CHECK: linalg.matmul indexing_maps
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%lhs, %rhs : tensor<2x?xi32>, tensor<?x2xi32>) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @size_one(
func.func @size_one(%a: !wide, %b: !wide) -> !square {
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%b : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %lhs = tensor.extract_slice %a[0, 0] [2, %c1] [1, 1] : !wide to tensor<2x?xi32>
  %rhs = tensor.extract_slice %t[0, 0] [%c1, 2] [1, 1] : !tall to tensor<?x2xi32>
  // CHECK: linalg.matmul indexing_maps
  %zero_init = tensor.empty() : !square
  %zero = linalg.fill ins(%i0 : i32) outs(%zero_init : !square) -> !square
  %r = linalg.matmul ins(%lhs, %rhs : tensor<2x?xi32>, tensor<?x2xi32>) outs(%zero : !square) -> !square
  return %r : !square
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
  %b = arith.constant dense<[[1, 0, 2], [0, 1, 1]]> : !wide
  %size_two = func.call @size_two(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 1, 2 ), ( 4, 5 ) )
  %size_two_vector = vector.transfer_read %size_two[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %size_two_vector : vector<2x2xi32>
  %size_one = func.call @size_one(%a, %b) : (!wide, !wide) -> !square
  // prints: ( ( 1, 0 ), ( 4, 0 ) )
  %size_one_vector = vector.transfer_read %size_one[%c0, %c0], %i0 : !square, vector<2x2xi32>
  vector.print %size_one_vector : vector<2x2xi32>
  return
}
