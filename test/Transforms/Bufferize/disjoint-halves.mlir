// RUN: %check_rewrite %s bufferize --allow-leaks

// The halves do not overlap, so no allocation is needed.
// count: 0 memref.alloc
func.func @f(%t: tensor<4xi32>, %x: tensor<2xi32>) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %hi = tensor.extract_slice %t[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %u = tensor.insert_slice %x into %t[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %old = tensor.extract %hi[%c0] : tensor<2xi32>
  return %u, %old : tensor<4xi32>, i32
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
  %x = tensor.splat %i9 : tensor<2xi32>
  %u, %old = call @f(%t, %x) : (tensor<4xi32>, tensor<2xi32>) -> (tensor<4xi32>, i32)
  %row1 = vector.transfer_read %u[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 9, 9, 3, 4 )
  vector.print %old : i32
  // prints: 3
  return
}
