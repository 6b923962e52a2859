// RUN: not hone-opt %s --hone-bufferize 2>&1 | FileCheck %s

func.func @negative_padding(%input: tensor<4xi32>, %x: i32) -> tensor<3xi32> {
  // CHECK: error: cannot bufferize 'tensor.pad': a padding amount is negative; run transform.hone.prepare_tensors first
  // CHECK-NEXT: :[[@LINE+1]]:{{.*}} note: payload op
  %padded = tensor.pad %input low[-1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<4xi32> to tensor<3xi32>
  return %padded : tensor<3xi32>
}
