// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The read must see the old element, and moving it before the fill saves the temporary.
// count: 0 memref.alloc
// count: 0 memref.copy
func.func @f(%d: tensor<4xi32>) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %i7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<2xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %old = tensor.extract %d[%c0] : tensor<4xi32>
  %r = tensor.insert_slice %t into %d[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %r, %old : tensor<4xi32>, i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %d = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %r, %old = call @f(%d) : (tensor<4xi32>) -> (tensor<4xi32>, i32)
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 7, 7, 3, 4 )
  vector.print %old : i32
  // prints: 1
  return
}
