// RUN: %check_rewrite %s bufferize --allow-leaks

// Masked-off lanes must keep the old elements.
// at most: 0 memref\.copy
func.func @f(%t: tensor<4xi32>, %n: index) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<9> : vector<4xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  %u = vector.transfer_write %v, %t[%c0], %mask {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  %old = tensor.extract %t[%c0] : tensor<4xi32>
  return %u, %old : tensor<4xi32>, i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %u, %old = call @f(%t, %c2) : (tensor<4xi32>, index) -> (tensor<4xi32>, i32)
  %row1 = vector.transfer_read %u[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 9, 9, 3, 4 )
  vector.print %old : i32
  // prints: 1
  return
}
