// RUN: %check_rewrite %s bufferize --allow-leaks

// The whole chain is in place, and finding that must take near-linear time when it is lengthened.
// count: 0 memref.alloc
func.func @f(%t: tensor<4xi32>, %x: tensor<1xi32>) -> tensor<4xi32> {
  %a = tensor.insert_slice %x into %t[0] [1] [1] : tensor<1xi32> into tensor<4xi32>
  %b = tensor.insert_slice %x into %a[1] [1] [1] : tensor<1xi32> into tensor<4xi32>
  %c = tensor.insert_slice %x into %b[2] [1] [1] : tensor<1xi32> into tensor<4xi32>
  return %c : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %i9 = arith.constant 9 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %x = tensor.splat %i9 : tensor<1xi32>
  %r = call @f(%t, %x) : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi32>
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 9, 9, 9, 4 )
  return
}
