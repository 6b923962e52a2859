// RUN: %check_rewrite %s

// A result is computed in its slice although the restrict to_tensor of the destination comes after a producer that touches no memory.
// at most: 0 memref\.alloc\(
// at most: 0 memref\.copy
func.func @kernel(%x: tensor<2x8xf32>, %out: memref<4x8xf32>) {
  %empty = tensor.empty() : tensor<2x8xf32>
  %y = linalg.exp ins(%x : tensor<2x8xf32>) outs(%empty : tensor<2x8xf32>) -> tensor<2x8xf32>
  %destination = bufferization.to_tensor %out restrict writable : memref<4x8xf32> to tensor<4x8xf32>
  %all = tensor.insert_slice %y into %destination[2, 0] [2, 8] [1, 1] : tensor<2x8xf32> into tensor<4x8xf32>
  bufferization.materialize_in_destination %all in writable %out : (tensor<4x8xf32>, memref<4x8xf32>) -> ()
  return
}
