// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The fill can write into an expanded view of the slice; no temporary buffer is needed.
// count: 0 memref.alloc
func.func @f(%d: tensor<6xi32>) -> tensor<6xi32> {
  %i7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<2x2xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %r = tensor.insert_slice %flat into %d[1] [4] [1] : tensor<4xi32> into tensor<6xi32>
  return %r : tensor<6xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %d = tensor.splat %i1 : tensor<6xi32>
  %r = call @f(%d) : (tensor<6xi32>) -> tensor<6xi32>
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<6xi32>, vector<6xi32>
  vector.print %row1 : vector<6xi32>
  // prints: ( 1, 7, 7, 7, 7, 1 )
  return
}
