// RUN: %check_rewrite %s

// eliminate_empty_tensors must keep the IR valid when a pad has a negative amount.
// steps: eliminate_empty_tensors
func.func @crop(%a: tensor<8xf32>, %value: f32) -> tensor<9xf32> {
  %init = tensor.empty() : tensor<8xf32>
  %new = linalg.exp ins(%a : tensor<8xf32>) outs(%init : tensor<8xf32>) -> tensor<8xf32>
  %r = tensor.pad %new low[-1] high[2] {
  ^bb0(%i: index):
    tensor.yield %value : f32
  } : tensor<8xf32> to tensor<9xf32>
  return %r : tensor<9xf32>
}
