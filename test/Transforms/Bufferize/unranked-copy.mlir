// RUN: %check_rewrite %s @hone_pipeline

// A callee writes to an unranked tensor that its caller reads again.
func.func private @mark(%t: tensor<*xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %ranked = tensor.cast %t : tensor<*xi32> to tensor<4xi32>
  %u = tensor.insert %nine into %ranked[%c0] : tensor<4xi32>
  return %u : tensor<4xi32>
}

func.func @f(%t: tensor<*xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %marked = call @mark(%t) : (tensor<*xi32>) -> tensor<4xi32>
  %old = tensor.cast %t : tensor<*xi32> to tensor<4xi32>
  %sum = linalg.add ins(%marked, %old : tensor<4xi32>, tensor<4xi32>) outs(%marked : tensor<4xi32>) -> tensor<4xi32>
  return %sum : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %any = tensor.cast %in : tensor<4xi32> to tensor<*xi32>
  %r = call @f(%any) : (tensor<*xi32>) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 10, 4, 6, 8 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
