// RUN: %check_rewrite %s bufferize --allow-leaks

// count: 0 memref.copy
// count: 2 linalg.fill
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : tensor<4xi32>
  %nines = linalg.fill ins(%nine : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %a = tensor.insert %zero into %nines[%c0] : tensor<4xi32>
  %b = tensor.insert %zero into %nines[%c1] : tensor<4xi32>
  %sum = linalg.add ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
  return %sum : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 9, 9, 18, 18 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
