// RUN: %check_rewrite %s

// A buffer that an async.execute captures must be freed once its token has been awaited and its last use has run.
// at least: 1 memref\.dealloc
func.func @fill_asynchronously(%output: memref<64xf32>, %value: f32) {
  %temporary = memref.alloc() : memref<64xf32>
  %token = async.execute {
    linalg.fill ins(%value : f32) outs(%temporary : memref<64xf32>)
    async.yield
  }
  async.await %token : !async.token
  memref.copy %temporary, %output : memref<64xf32> to memref<64xf32>
  return
}
