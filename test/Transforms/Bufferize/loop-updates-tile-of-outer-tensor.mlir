// RUN: %check_rewrite %s bufferize --allow-leaks

// Each iteration starts from the original tensor; the slice filled on an earlier iteration must not show.
// at most: 1 memref\.copy
func.func @f(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i9 = arith.constant 9 : i32
  scf.for %k = %c0 to %c2 step %c1 {
    %s = tensor.extract_slice %t[%k] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %u = linalg.fill ins(%i9 : i32) outs(%s : tensor<1xi32>) -> tensor<1xi32>
    %r = tensor.insert_slice %u into %t[%k] [1] [1] : tensor<1xi32> into tensor<4xi32>
    %row1 = vector.transfer_read %r[%c0], %i0 : tensor<4xi32>, vector<4xi32>
    vector.print %row1 : vector<4xi32>
  }
  return
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  call @f(%t) : (tensor<4xi32>) -> ()
  // prints: ( 9, 2, 3, 4 )
  // prints: ( 1, 9, 3, 4 )
  return
}
