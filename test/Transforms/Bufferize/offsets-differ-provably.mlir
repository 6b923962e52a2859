// RUN: %check_rewrite %s bufferize --allow-leaks

// Both tiles are updated before either goes back.
// count: 0 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<4xi32>, %i: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %j = affine.apply affine_map<(d0) -> (d0 + 2)>(%i)
  %a = tensor.extract_slice %t[%i] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %b = tensor.extract_slice %t[%j] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %x = tensor.insert %nine into %a[%c0] : tensor<2xi32>
  %y = tensor.insert %nine into %b[%c1] : tensor<2xi32>
  %c2 = arith.constant 2 : index
  %k = arith.addi %c2, %i : index
  %u = tensor.insert_slice %x into %t[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %v = tensor.insert_slice %y into %u[%k] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %v : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %c0 = arith.constant 0 : index
  %r = call @f(%in, %c0) : (tensor<4xi32>, index) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 9, 2, 3, 9 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
