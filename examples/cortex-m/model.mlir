// An int8 classifier with random weights: convolution, pooling, convolution, pooling, and a dense layer.
func.func @classify(%image: tensor<1x16x16x1xi8>) -> tensor<1x1x1x4xi8> {
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %zero_i32 = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %zero_point = "tosa.const"() {values = dense<-8> : tensor<1xi8>} : () -> tensor<1xi8>
  %multiplier = "tosa.const"() {values = dense<1518500250> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<38> : tensor<1xi8>} : () -> tensor<1xi8>
  %bias = "tosa.const"() {values = dense<[120, -340, 75, 10]> : tensor<4xi32>} : () -> tensor<4xi32>
  %filter1 = "tosa.const"() {values = dense<"0xE20F09D4F3391100140ECC11C5382F00E50AE1DC1F00092F0A00F61532D7E115D7333A06"> : tensor<4x3x3x1xi8>} : () -> tensor<4x3x3x1xi8>
  %filter2 = "tosa.const"() {values = dense<"0xF522C51927CCD8250FC9EA27C72D32E60010203934F51F2839FAF6212A0DFC3BD534F2D0C8D503DFE51AFB271431EAF9042EF50DF0080EF80EE137EF1B393AC7"> : tensor<4x2x2x4xi8>} : () -> tensor<4x2x2x4xi8>
  %weights = "tosa.const"() {values = dense<"0x31E711191DD81D32ED09370D0CD11F17DF152E0DE6E8D3CC01311501CFF02ACCF836D7C6E9FA26F933D3C9111225C9F41F0FEE0A343AE704E2C8EBC4CDD11008"> : tensor<4x2x2x4xi8>} : () -> tensor<4x2x2x4xi8>

  %conv1_sums = tosa.conv2d %image, %filter1, %bias, %zero_point, %zero {acc_type = i32, dilation = array<i64: 1, 1>,
      pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x16x16x1xi8>, tensor<4x3x3x1xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x16x16x4xi32>
  %conv1 = tosa.rescale %conv1_sums, %multiplier, %shift, %zero_i32, %zero_point {rounding_mode = SINGLE_ROUND,
      scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x16x16x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x16x16x4xi8>
  %relu1 = tosa.clamp %conv1 {min_val = -8 : i8, max_val = 127 : i8} : (tensor<1x16x16x4xi8>) -> tensor<1x16x16x4xi8>
  %pool1 = tosa.max_pool2d %relu1 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x16x16x4xi8>) -> tensor<1x8x8x4xi8>

  %conv2_sums = tosa.conv2d %pool1, %filter2, %bias, %zero_point, %zero {acc_type = i32, dilation = array<i64: 1, 1>,
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x8x8x4xi8>, tensor<4x2x2x4xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x4xi32>
  %conv2 = tosa.rescale %conv2_sums, %multiplier, %shift, %zero_i32, %zero_point {rounding_mode = SINGLE_ROUND,
      scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x4x4x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x4x4x4xi8>
  %relu2 = tosa.clamp %conv2 {min_val = -8 : i8, max_val = 127 : i8} : (tensor<1x4x4x4xi8>) -> tensor<1x4x4x4xi8>
  %pool2 = tosa.max_pool2d %relu2 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x4x4x4xi8>) -> tensor<1x2x2x4xi8>

  %scores_sums = tosa.conv2d %pool2, %weights, %bias, %zero_point, %zero {acc_type = i32, dilation = array<i64: 1, 1>,
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x2x2x4xi8>, tensor<4x2x2x4xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x4xi32>
  %scores = tosa.rescale %scores_sums, %multiplier, %shift, %zero_i32, %zero_point {rounding_mode = SINGLE_ROUND,
      scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x1x1x4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x1x4xi8>
  return %scores : tensor<1x1x1x4xi8>
}
