// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The reversal must read the old destination; elimination must not make the program unbufferizable.
func.func @f(%d: tensor<4xi32>) -> tensor<4xi32> {
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%d : tensor<4xi32>) outs(%e : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4xi32>
  %r = bufferization.materialize_in_destination %t in %d : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %d = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %r = call @f(%d) : (tensor<4xi32>) -> tensor<4xi32>
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 4, 3, 2, 1 )
  return
}
