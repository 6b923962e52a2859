// (x * w + r) * r, where the matmul accumulates into r.
// prints: ( 105, 105 )

func.func @gated(%x: tensor<64x16xf32>, %w: tensor<16x64xf32>, %a: tensor<64x64xf32>) -> tensor<64x64xf32> {
  %empty = tensor.empty() : tensor<64x64xf32>
  %r = linalg.abs ins(%a : tensor<64x64xf32>) outs(%empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %sum = linalg.matmul ins(%x, %w : tensor<64x16xf32>, tensor<16x64xf32>) outs(%r : tensor<64x64xf32>) -> tensor<64x64xf32>
  %out = linalg.mul ins(%sum, %r : tensor<64x64xf32>, tensor<64x64xf32>) outs(%empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %out : tensor<64x64xf32>
}

func.func @main() {
  %x = arith.constant dense<1.0> : tensor<64x16xf32>
  %w = arith.constant dense<2.0> : tensor<16x64xf32>
  %a = arith.constant dense<-3.0> : tensor<64x64xf32>
  %out = call @gated(%x, %w, %a) : (tensor<64x16xf32>, tensor<16x64xf32>, tensor<64x64xf32>) -> tensor<64x64xf32>
  %c0 = arith.constant 0 : index
  %padding = arith.constant 0.0 : f32
  %start = vector.transfer_read %out[%c0, %c0], %padding : tensor<64x64xf32>, vector<2xf32>
  vector.print %start : vector<2xf32>
  return
}
