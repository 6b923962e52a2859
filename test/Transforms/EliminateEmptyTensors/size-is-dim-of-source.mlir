// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// count: 0 memref.alloc
func.func @f(%d: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %e = tensor.empty(%n) : tensor<?xi32>
  %a = linalg.fill ins(%nine : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>
  %b = linalg.mul ins(%a, %a : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<?xi32>) -> tensor<?xi32>
  %size = tensor.dim %b, %c0 : tensor<?xi32>
  %r = tensor.insert_slice %b into %d[1] [%size] [1] : tensor<?xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %c2 = arith.constant 2 : index
  %r = call @f(%in, %c2) : (tensor<4xi32>, index) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 1, 81, 81, 4 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
