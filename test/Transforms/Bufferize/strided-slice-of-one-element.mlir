// RUN: %check_rewrite %s bufferize @hone_deallocate | FileCheck %s

// With the stride of 2, -expand-strided-metadata would crash on the subviews.
// CHECK-COUNT-2: memref.subview {{.*}} [1, 1] [1, 1] :
// prints: 4
func.func @f(%from: tensor<2x2xi32>, %to: tensor<2x2xi32>, %i: index) -> tensor<2x2xi32> {
  %one = tensor.extract_slice %from[1, %i] [1, 1] [2, 1] : tensor<2x2xi32> to tensor<1xi32>
  %result = tensor.insert_slice %one into %to[0, %i] [1, 1] [2, 1] : tensor<1xi32> into tensor<2x2xi32>
  return %result : tensor<2x2xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %from = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %to = arith.constant dense<0> : tensor<2x2xi32>
  %result = call @f(%from, %to, %c1) : (tensor<2x2xi32>, tensor<2x2xi32>, index) -> tensor<2x2xi32>
  %element = tensor.extract %result[%c0, %c1] : tensor<2x2xi32>
  vector.print %element : i32
  return
}
