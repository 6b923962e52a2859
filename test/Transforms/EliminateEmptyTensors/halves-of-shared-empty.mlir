// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// A split op after CSE: its halves go into the empty that its input was computed in.
// count: 0 memref.copy
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %e = tensor.empty() : tensor<4xi32>
  %twice = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %front = tensor.extract_slice %twice[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %back = tensor.extract_slice %twice[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %first = tensor.extract_slice %e[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %sum = linalg.add ins(%front, %back : tensor<2xi32>, tensor<2xi32>) outs(%first : tensor<2xi32>) -> tensor<2xi32>
  %half = tensor.insert_slice %sum into %e[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %second = tensor.extract_slice %half[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %product = linalg.mul ins(%front, %back : tensor<2xi32>, tensor<2xi32>) outs(%second : tensor<2xi32>) -> tensor<2xi32>
  %r = tensor.insert_slice %product into %half[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<4xi32>
  %row = vector.transfer_read %r[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  // prints: ( 8, 12, 12, 32 )
  return
}
