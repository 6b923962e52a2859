// RUN: %check_rewrite %s bufferize --allow-leaks

// The single thread overwrites the whole output, so no allocation is needed.
// count: 0 memref.alloc
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %i7 = arith.constant 7 : i32
  %r = scf.forall (%k) in (1) shared_outs(%o = %t) -> tensor<4xi32> {
    %u = linalg.fill ins(%i7 : i32) outs(%o : tensor<4xi32>) -> tensor<4xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %o[0] [4] [1] : tensor<4xi32> into tensor<4xi32>
    }
  }
  return %r : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %r = call @f(%t) : (tensor<4xi32>) -> tensor<4xi32>
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 7, 7, 7, 7 )
  return
}
