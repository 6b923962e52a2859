// RUN: %check_rewrite %s bufferize --allow-leaks | FileCheck %s

// The slice that is still read is copied, not the tensor.
// CHECK-LABEL: func.func @f
// CHECK: memref.alloc() {{.*}} : memref<2xi32>
// count: 1 memref.alloc
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %low = tensor.extract_slice %t[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %u = tensor.insert %nine into %t[%c0] : tensor<4xi32>
  %v = tensor.insert_slice %low into %u[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %v : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 9, 2, 1, 2 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
