// RUN: %check_rewrite %s bufferize --allow-leaks

// A loop may swap its tensors; it bufferizes without an allocation or a copy.
// count: 0 memref.alloc
// count: 0 memref.copy
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.for %k = %c0 to %c3 step %c1 iter_args(%p = %a, %q = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %n = linalg.add ins(%p, %p : tensor<4xi32>, tensor<4xi32>) outs(%q : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %n, %p : tensor<4xi32>, tensor<4xi32>
  }
  return %r#0, %r#1 : tensor<4xi32>, tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %a = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %b = tensor.splat %i0 : tensor<4xi32>
  %r:2 = call @f(%a, %b) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %row1 = vector.transfer_read %r#0[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 8, 16, 24, 32 )
  %row2 = vector.transfer_read %r#1[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row2 : vector<4xi32>
  // prints: ( 4, 8, 12, 16 )
  return
}
