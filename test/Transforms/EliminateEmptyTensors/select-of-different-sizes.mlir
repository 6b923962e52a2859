// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// Only the selected tensor has the size of the slice; the other must keep its own size.
func.func @f(%d: tensor<4xi32>, %go: i1, %n: index, %k: index) -> (tensor<4xi32>, index) {
  %c0 = arith.constant 0 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  %ea = tensor.empty(%n) : tensor<?xi32>
  %eb = tensor.empty(%k) : tensor<?xi32>
  %a = linalg.fill ins(%i7 : i32) outs(%ea : tensor<?xi32>) -> tensor<?xi32>
  %b = linalg.fill ins(%i8 : i32) outs(%eb : tensor<?xi32>) -> tensor<?xi32>
  %len = tensor.dim %b, %c0 : tensor<?xi32>
  %s = arith.select %go, %a, %b : tensor<?xi32>
  %r = tensor.insert_slice %s into %d[0] [%n] [1] : tensor<?xi32> into tensor<4xi32>
  return %r, %len : tensor<4xi32>, index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %true = arith.constant true
  %d = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %r, %len = call @f(%d, %true, %c2, %c3) : (tensor<4xi32>, i1, index, index) -> (tensor<4xi32>, index)
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 7, 7, 3, 4 )
  vector.print %len : index
  // prints: 3
  return
}
