// RUN: %check_rewrite %s

// Appending one row to a cache in an ml_program.global must neither allocate nor copy the whole cache.
// at most: 0 memref\.alloc
// at most: 1 memref\.copy
ml_program.global private mutable @cache(dense<0.0> : tensor<1024x64xf32>) : tensor<1024x64xf32>

func.func @append_row(%row: tensor<1x64xf32>, %position: index) {
  %cache = ml_program.global_load @cache : tensor<1024x64xf32>
  %updated = tensor.insert_slice %row into %cache[%position, 0] [1, 64] [1, 1] : tensor<1x64xf32> into tensor<1024x64xf32>
  ml_program.global_store @cache = %updated : tensor<1024x64xf32>
  return
}
