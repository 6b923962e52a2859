// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// Both producers write into the result, although one feeds the other.
// count: 1 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<4xi32>) -> tensor<8xi32> {
  %e = tensor.empty() : tensor<4xi32>
  %a = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %b = linalg.add ins(%a, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %r = tensor.concat dim(0) %b, %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<8xi32>
  call @show8(%r) : (tensor<8xi32>) -> ()
  // prints: ( 2, 6, 12, 20, 1, 4, 9, 16 )
  return
}

func.func private @show8(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
