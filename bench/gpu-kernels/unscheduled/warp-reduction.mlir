func.func @warp_reduction(%input: memref<256x1024xf32>, %sums: memref<256xf32>) {
  linalg.reduce { arith.addf } ins(%input : memref<256x1024xf32>) outs(%sums : memref<256xf32>) dimensions = [1]
  return
}
