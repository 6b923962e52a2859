// RUN: %check_rewrite %s bufferize --allow-leaks

// The constant is read-only, so the insert needs a copy.
// at most: 1 memref\.copy
func.func private @table() -> tensor<4xi32> {
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  return %t : tensor<4xi32>
}

func.func @f() -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %i9 = arith.constant 9 : i32
  %t = call @table() : () -> tensor<4xi32>
  %u = tensor.insert %i9 into %t[%c0] : tensor<4xi32>
  return %u : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %u = call @f() : () -> tensor<4xi32>
  %row1 = vector.transfer_read %u[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 9, 2, 3, 4 )
  return
}
