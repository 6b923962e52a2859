// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The replacement slice must not be built from its own result; the IR must stay valid.
func.func @f() -> tensor<4xi32> {
  %i7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<4xi32>
  %same = tensor.insert_slice %e into %e[0] [4] [1] : tensor<4xi32> into tensor<4xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%same : tensor<4xi32>) -> tensor<4xi32>
  return %t : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %r = call @f() : () -> tensor<4xi32>
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 7, 7, 7, 7 )
  return
}
