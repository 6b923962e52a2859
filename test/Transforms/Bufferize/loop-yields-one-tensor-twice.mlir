// RUN: %check_rewrite %s bufferize --allow-leaks

// Updating the first result must not change the second.
// at most: 1 memref\.copy
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %n: index) -> (tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %i9 = arith.constant 9 : i32
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
    scf.yield %t, %t : tensor<4xi32>, tensor<4xi32>
  }
  %u = tensor.insert %i9 into %r#0[%c0] : tensor<4xi32>
  return %u, %r#1 : tensor<4xi32>, tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %a = tensor.splat %i0 : tensor<4xi32>
  %b = tensor.splat %i0 : tensor<4xi32>
  %r:2 = call @f(%a, %b, %c1) : (tensor<4xi32>, tensor<4xi32>, index) -> (tensor<4xi32>, tensor<4xi32>)
  %row1 = vector.transfer_read %r#0[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 9, 2, 3, 4 )
  %row2 = vector.transfer_read %r#1[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row2 : vector<4xi32>
  // prints: ( 1, 2, 3, 4 )
  return
}
