// RUN: %check_rewrite %s

// A buffer that gpu.subgroup_mma_load_matrix only reads must be freed after its last use.
// at least: 1 memref\.dealloc
func.func @copy_fragment(%output: memref<16x16xf16>, %value: f16) {
  %c0 = arith.constant 0 : index
  %tile = memref.alloc() : memref<16x16xf16, 3>
  linalg.fill ins(%value : f16) outs(%tile : memref<16x16xf16, 3>)
  %fragment = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16, 3> -> !gpu.mma_matrix<16x16xf16, "COp">
  gpu.subgroup_mma_store_matrix %fragment, %output[%c0, %c0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16>
  return
}
