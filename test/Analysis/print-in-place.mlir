// RUN: hone-test-opt %s --hone-test-print=analysis=in-place -o /dev/null | FileCheck %s --match-full-lines

// CHECK-LABEL: @read_after_write
// CHECK-NEXT:  tensor.insert %arg0: out of place, live, written
// CHECK-NEXT:  tensor.extract %arg0: in place, live
func.func @read_after_write(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}

// CHECK-LABEL: @tile
// CHECK-NEXT:  tensor.extract_slice %arg0: in place
// CHECK-NEXT:  linalg.fill %extracted_slice: in place, written
// CHECK-NEXT:  tensor.insert_slice %0: copy elided if same buffer, live
// CHECK-NEXT:  tensor.insert_slice %arg0: in place, live, written
func.func @tile(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %tile = tensor.extract_slice %t[%i] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
  %new = tensor.insert_slice %filled into %t[%i] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %new : tensor<4xf32>
}
