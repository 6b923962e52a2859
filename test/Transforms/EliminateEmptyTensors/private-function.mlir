// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks | FileCheck %s

// One caller inserts the result, and the other gets an empty.
// count: 1 memref.alloc
// count: 0 memref.copy
// CHECK: func.func private @square(%{{.*}}: {{.*}}, %{{.*}}: memref<4xi32, strided<[1], offset: ?>>)
// CHECK-NEXT: linalg.mul
func.func private @square(%t: tensor<4xi32>) -> tensor<4xi32> {
  %e = tensor.empty() : tensor<4xi32>
  %r = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @f(%t: tensor<4xi32>) -> tensor<8xi32> {
  %zeros = arith.constant dense<0> : tensor<8xi32>
  %a = call @square(%t) : (tensor<4xi32>) -> tensor<4xi32>
  %r = tensor.insert_slice %a into %zeros[4] [4] [1] : tensor<4xi32> into tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<8xi32>
  call @show8(%r) : (tensor<8xi32>) -> ()
  // prints: ( 0, 0, 0, 0, 1, 4, 9, 16 )
  %s = call @square(%in) : (tensor<4xi32>) -> tensor<4xi32>
  call @show(%s) : (tensor<4xi32>) -> ()
  // prints: ( 1, 4, 9, 16 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}

func.func private @show8(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
