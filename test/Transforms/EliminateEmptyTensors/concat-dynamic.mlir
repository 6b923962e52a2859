// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The sizes come from the empties, not from the results.
// count: 1 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %e = tensor.empty(%n) : tensor<?xi32>
  %a = linalg.mul ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<?xi32>) -> tensor<?xi32>
  %b = linalg.add ins(%t, %t : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<?xi32>) -> tensor<?xi32>
  %r = tensor.concat dim(0) %a, %b : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %any = tensor.cast %in : tensor<4xi32> to tensor<?xi32>
  %r = call @f(%any) : (tensor<?xi32>) -> tensor<?xi32>
  %s = tensor.cast %r : tensor<?xi32> to tensor<8xi32>
  call @show8(%s) : (tensor<8xi32>) -> ()
  // prints: ( 1, 4, 9, 16, 2, 4, 6, 8 )
  return
}

func.func private @show8(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
