// RUN: %check_rewrite %s

// The destination and the tag of a DMA must be freed once memref.dma_wait has returned and their last use has run.
// at least: 2 memref\.dealloc
func.func @load_tile(%input: memref<64xf32>, %output: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %tile = memref.alloc() : memref<64xf32, 1>
  %tag = memref.alloc() : memref<1xi32>
  memref.dma_start %input[%c0], %tile[%c0], %c64, %tag[%c0] : memref<64xf32>, memref<64xf32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c64 : memref<1xi32>
  linalg.exp ins(%tile : memref<64xf32, 1>) outs(%output : memref<64xf32>)
  return
}
