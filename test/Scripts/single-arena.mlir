// RUN: %check_rewrite %s --once | FileCheck %s
// steps: --inline hone_single_arena

// CHECK-LABEL: func @model
// CHECK-NOT: memref.alloc
// CHECK: memref.alloc() {{.*}}hone.arena
// CHECK-NOT: memref.alloc
// CHECK-LABEL: func @main

func.func private @square(%x: tensor<4x4xi32>, %out: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %zeros = arith.constant dense<0> : tensor<4x4xi32>
  %empty = tensor.empty() : tensor<4x4xi32>
  %transposed = linalg.transpose ins(%x : tensor<4x4xi32>) outs(%empty : tensor<4x4xi32>) permutation = [1, 0]
  %sum = linalg.add ins(%transposed, %x : tensor<4x4xi32>, tensor<4x4xi32>) outs(%empty : tensor<4x4xi32>) -> tensor<4x4xi32>
  %product = linalg.matmul ins(%sum, %x : tensor<4x4xi32>, tensor<4x4xi32>) outs(%zeros : tensor<4x4xi32>) -> tensor<4x4xi32>
  %result = linalg.matmul ins(%product, %sum : tensor<4x4xi32>, tensor<4x4xi32>) outs(%out : tensor<4x4xi32>) -> tensor<4x4xi32>
  return %result : tensor<4x4xi32>
}

func.func private @layer(%x: tensor<4x4xi32>, %out: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %zeros = arith.constant dense<0> : tensor<4x4xi32>
  %hidden = linalg.matmul ins(%x, %x : tensor<4x4xi32>, tensor<4x4xi32>) outs(%zeros : tensor<4x4xi32>) -> tensor<4x4xi32>
  %result = call @square(%hidden, %out) : (tensor<4x4xi32>, tensor<4x4xi32>) -> tensor<4x4xi32>
  return %result : tensor<4x4xi32>
}

func.func @model(%x: tensor<4x4xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %empty = tensor.empty() : tensor<4x4xi32>
  %ones = linalg.fill ins(%one : i32) outs(%empty : tensor<4x4xi32>) -> tensor<4x4xi32>
  %first = call @layer(%x, %ones) : (tensor<4x4xi32>, tensor<4x4xi32>) -> tensor<4x4xi32>
  %more = linalg.fill ins(%one : i32) outs(%empty : tensor<4x4xi32>) -> tensor<4x4xi32>
  %second = call @layer(%first, %more) : (tensor<4x4xi32>, tensor<4x4xi32>) -> tensor<4x4xi32>
  %element = tensor.extract %second[%c1, %c1] : tensor<4x4xi32>
  return %element : i32
}

func.func @main() {
  %x = arith.constant dense<[[1, 0, 2, 0], [0, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1]]> : tensor<4x4xi32>
  %element = call @model(%x) : (tensor<4x4xi32>) -> i32
  vector.print %element : i32
  // prints: 1549486161
  return
}
