// RUN: %check_rewrite %s

// A generic that only yields its input must not remain as a copy of a buffer onto itself.
// prints: 9
// at most: 0 linalg\.yield %in\b
#identity = affine_map<(b, i) -> (b, i)>
func.func @square(%input: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %first = tensor.empty() : tensor<1x2xf32>
  %squares = linalg.mul ins(%input, %input : tensor<1x2xf32>, tensor<1x2xf32>) outs(%first : tensor<1x2xf32>) -> tensor<1x2xf32>
  %second = tensor.empty() : tensor<1x2xf32>
  %same = linalg.generic {indexing_maps = [affine_map<(b, i) -> (0, i)>, #identity], iterator_types = ["parallel", "parallel"]}
      ins(%squares : tensor<1x2xf32>) outs(%second : tensor<1x2xf32>) {
  ^bb0(%element: f32, %unused: f32):
    linalg.yield %element : f32
  } -> tensor<1x2xf32>
  return %same : tensor<1x2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %input = arith.constant dense<[[3.0, 5.0]]> : tensor<1x2xf32>
  %squares = call @square(%input) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %first = tensor.extract %squares[%c0, %c0] : tensor<1x2xf32>
  vector.print %first : f32
  return
}
