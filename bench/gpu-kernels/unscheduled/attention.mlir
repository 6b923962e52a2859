!heads = memref<8x32x32xf32>
func.func @attention(%query: !heads, %key: !heads, %value: !heads, %output: !heads) {
  %zero = arith.constant 0.0 : f32
  %scores = memref.alloca() : !heads
  linalg.fill ins(%zero : f32) outs(%scores : !heads)
  linalg.batch_matmul ins(%query, %key : !heads, !heads) outs(%scores : !heads)
  linalg.square ins(%scores : !heads) outs(%scores : !heads)
  linalg.batch_matmul ins(%scores, %value : !heads, !heads) outs(%output : !heads)
  return
}
