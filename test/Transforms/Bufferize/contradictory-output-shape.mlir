// RUN: %check_rewrite %s | FileCheck %s

// steps: bufferize
// must refuse
// CHECK: cannot bufferize 'tensor.expand_shape': its output_shape contradicts its type
func.func @f(%x: tensor<6xi32>) -> tensor<2x3xi32> {
  %y = tensor.expand_shape %x [[0, 1]] output_shape [2, 4] : tensor<6xi32> into tensor<2x3xi32>
  return %y : tensor<2x3xi32>
}
