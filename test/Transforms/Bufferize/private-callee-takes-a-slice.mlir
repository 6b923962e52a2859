// RUN: %check_rewrite %s bufferize --allow-leaks | FileCheck %s

// count: 0 memref.copy
// CHECK: func.func private @mark(%{{.*}}: memref<2xi32, strided<[2], offset: 1>>)
func.func private @mark(%t: tensor<2xi32>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %u = tensor.insert %nine into %t[%c1] : tensor<2xi32>
  return %u : tensor<2xi32>
}

func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %odd = tensor.extract_slice %t[1] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %marked = call @mark(%odd) : (tensor<2xi32>) -> tensor<2xi32>
  %u = tensor.insert_slice %marked into %t[1] [2] [2] : tensor<2xi32> into tensor<4xi32>
  return %u : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 1, 2, 3, 9 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
