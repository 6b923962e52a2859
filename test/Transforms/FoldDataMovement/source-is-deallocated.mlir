// RUN: %check_rewrite %s --allow-leaks

// The copy outlives its source, so a reader after the dealloc cannot read the source.
// steps: fold_data_movement

func.func @main() {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %buffer = bufferization.alloc_tensor() : tensor<2xi32>
  %source = linalg.fill ins(%three : i32) outs(%buffer : tensor<2xi32>) -> tensor<2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %copy = linalg.copy ins(%source : tensor<2xi32>) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  bufferization.dealloc_tensor %source : tensor<2xi32>
  %init = tensor.empty() : tensor<2xi32>
  %sum = linalg.add ins(%copy, %copy : tensor<2xi32>, tensor<2xi32>) outs(%init : tensor<2xi32>) -> tensor<2xi32>
  %x = tensor.extract %sum[%c0] : tensor<2xi32>
  // prints: 6
  vector.print %x : i32
  return
}
