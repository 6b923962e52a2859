// Two heads of relu(x * w + bias), joined side by side.
// prints: ( ( 61, 62, 39, 40 ), ( 62, 63, 40, 41 ) )

func.func @two_heads(%x: tensor<64x16xf32>, %w0: tensor<16x64xf32>, %w1: tensor<16x64xf32>,
                     %bias: tensor<64x64xf32>) -> tensor<64x128xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<64x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<64x64xf32>) -> tensor<64x64xf32>

  %product0 = linalg.matmul ins(%x, %w0 : tensor<64x16xf32>, tensor<16x64xf32>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %sum0 = linalg.add ins(%product0, %bias : tensor<64x64xf32>, tensor<64x64xf32>) outs(%empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %head0 = linalg.map ins(%sum0 : tensor<64x64xf32>) outs(%empty : tensor<64x64xf32>) (%in: f32, %out: f32) {
    %relu = arith.maximumf %in, %zero : f32
    linalg.yield %relu : f32
  }

  %product1 = linalg.matmul ins(%x, %w1 : tensor<64x16xf32>, tensor<16x64xf32>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %sum1 = linalg.add ins(%product1, %bias : tensor<64x64xf32>, tensor<64x64xf32>) outs(%empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %head1 = linalg.map ins(%sum1 : tensor<64x64xf32>) outs(%empty : tensor<64x64xf32>) (%in: f32, %out: f32) {
    %relu = arith.maximumf %in, %zero : f32
    linalg.yield %relu : f32
  }

  %both = tensor.concat dim(1) %head0, %head1 : (tensor<64x64xf32>, tensor<64x64xf32>) -> tensor<64x128xf32>
  return %both : tensor<64x128xf32>
}

func.func @main() {
  %x = arith.constant dense<1.0> : tensor<64x16xf32>
  %w0 = arith.constant dense<-2.0> : tensor<16x64xf32>
  %w1 = arith.constant dense<0.5> : tensor<16x64xf32>
  %bias = tensor.generate {
  ^bb0(%row: index, %column: index):
    %index = arith.addi %row, %column : index
    %integer = arith.index_cast %index : index to i32
    %element = arith.sitofp %integer : i32 to f32
    tensor.yield %element : f32
  } : tensor<64x64xf32>
  %both = call @two_heads(%x, %w0, %w1, %bias)
      : (tensor<64x16xf32>, tensor<16x64xf32>, tensor<16x64xf32>, tensor<64x64xf32>) -> tensor<64x128xf32>

  // The corner where four tiles and both heads meet.
  %c31 = arith.constant 31 : index
  %c62 = arith.constant 62 : index
  %padding = arith.constant 0.0 : f32
  %corner = vector.transfer_read %both[%c31, %c62], %padding : tensor<64x128xf32>, vector<2x4xf32>
  vector.print %corner : vector<2x4xf32>
  return
}
