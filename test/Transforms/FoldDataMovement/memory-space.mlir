// RUN: %check_rewrite %s --no-run | FileCheck %s

// A copy out of another memory space remains.
// steps: fold_data_movement

!wide = tensor<2x3xi32>

// CHECK-LABEL: func.func @f(
func.func @f(%buffer: memref<2x3xi32, 1>) -> !wide {
  // CHECK: linalg.copy
  %a = bufferization.to_tensor %buffer restrict : memref<2x3xi32, 1> to !wide
  %copy_init = tensor.empty() : !wide
  %copy = linalg.copy ins(%a : !wide) outs(%copy_init : !wide) -> !wide
  %init = tensor.empty() : !wide
  %r = linalg.add ins(%copy, %copy : !wide, !wide) outs(%init : !wide) -> !wide
  return %r : !wide
}
