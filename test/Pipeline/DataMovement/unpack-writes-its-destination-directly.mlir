// RUN: %check_rewrite %s

// A linalg.unpack without padding writes a memref destination directly, with no temporary and no copy.
// at most: 0 memref\.copy|linalg\.copy
// at most: 0 memref\.alloc\(
// prints: 5
func.func @kernel(%packed: tensor<2x2x2x2xf32>, %output: memref<4x4xf32>) {
  %empty = tensor.empty() : tensor<4x4xf32>
  %unpacked = linalg.unpack %packed inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %empty : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
  %doubled = linalg.add ins(%unpacked, %unpacked : tensor<4x4xf32>, tensor<4x4xf32>) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
  bufferization.materialize_in_destination %doubled in restrict writable %output : (tensor<4x4xf32>, memref<4x4xf32>) -> ()
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %packed = arith.constant dense<2.5> : tensor<2x2x2x2xf32>
  %output = memref.alloca() : memref<4x4xf32>
  func.call @kernel(%packed, %output) : (tensor<2x2x2x2xf32>, memref<4x4xf32>) -> ()
  %element = memref.load %output[%c3, %c3] : memref<4x4xf32>
  vector.print %element : f32
  return
}
