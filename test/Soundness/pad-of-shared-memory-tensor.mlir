// RUN: %check_rewrite %s

// Padding a tensor in memory space 3 allocates in that memory space only.
// at most: 0 memref\.alloc\(.*xf32>
func.func @kernel(%x: tensor<128x128xf32>, %i: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %shared = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<128x128xf32>
  %tile = linalg.exp ins(%x : tensor<128x128xf32>) outs(%shared : tensor<128x128xf32>) -> tensor<128x128xf32>
  %padded = tensor.pad %tile low[0, 0] high[0, 4] {
  ^bb0(%row: index, %column: index):
    tensor.yield %zero : f32
  } : tensor<128x128xf32> to tensor<128x132xf32>
  %element = tensor.extract %padded[%i, %i] : tensor<128x132xf32>
  return %element : f32
}
