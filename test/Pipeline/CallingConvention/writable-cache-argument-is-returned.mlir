// RUN: %check_rewrite %s

// A result that is a writable argument updated in place can be dropped, so that no call copies the whole argument.
// steps: hone_static_pipeline
// at most: 0 memref\.alloc\(|bufferization\.clone
// at most: 0 %arg1[0-9]*: memref<1024x4xf32>|%arg[2-9]: memref<1024x4xf32>
func.func @kernel(%cache: tensor<1024x4xf32> {bufferization.writable = true}, %row: tensor<4xf32>, %position: index) -> tensor<1024x4xf32> {
  %new = tensor.insert_slice %row into %cache[%position, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1024x4xf32>
  return %new : tensor<1024x4xf32>
}
