// RUN: %check_rewrite %s bufferize --allow-leaks

// The input defined before the loop must be the same on every iteration.
// at most: 0 memref\.copy
func.func @f(%x: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i10 = arith.constant 10 : i32
  %e = tensor.empty() : tensor<4xi32>
  %base = linalg.fill ins(%i10 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  scf.for %k = %c0 to %c2 step %c1 {
    %sum = linalg.add ins(%base, %x : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    %row1 = vector.transfer_read %sum[%c0], %i0 : tensor<4xi32>, vector<4xi32>
    vector.print %row1 : vector<4xi32>
  }
  return
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %x = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  call @f(%x) : (tensor<4xi32>) -> ()
  // prints: ( 11, 12, 13, 14 )
  // prints: ( 11, 12, 13, 14 )
  return
}
