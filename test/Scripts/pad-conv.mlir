// RUN: %check_rewrite %s @hone_pad_and_convolve --once | FileCheck %s

// CHECK-LABEL: func @f
// CHECK: %[[PADDED:.*]] = memref.alloc() {{.*}} : memref<42x42xf32>
// CHECK: %[[INSIDE:.*]] = memref.subview %[[PADDED]][1, 1] [40, 40]
// CHECK: linalg.abs {{.*}} outs(%[[INSIDE]] :
// CHECK: scf.forall
// CHECK: linalg.conv_2d
// count: 2 memref.alloc
// count: 0 memref.copy
func.func @f(%image: tensor<40x40xf32>, %filter: tensor<3x3xf32>) -> tensor<40x40xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<40x40xf32>
  %positive = linalg.abs ins(%image : tensor<40x40xf32>) outs(%empty : tensor<40x40xf32>) -> tensor<40x40xf32>
  %padded = tensor.pad %positive low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<40x40xf32> to tensor<42x42xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<40x40xf32>) -> tensor<40x40xf32>
  %result = linalg.conv_2d ins(%padded, %filter : tensor<42x42xf32>, tensor<3x3xf32>) outs(%zeros : tensor<40x40xf32>) -> tensor<40x40xf32>
  return %result : tensor<40x40xf32>
}

// prints: ( ( 18, 12 ), ( 12, 8 ) )
func.func @main() {
  %c38 = arith.constant 38 : index
  %zero = arith.constant 0.0 : f32
  %image = arith.constant dense<-2.0> : tensor<40x40xf32>
  %filter = arith.constant dense<1.0> : tensor<3x3xf32>
  %result = call @f(%image, %filter) : (tensor<40x40xf32>, tensor<3x3xf32>) -> tensor<40x40xf32>
  %corner = vector.transfer_read %result[%c38, %c38], %zero : tensor<40x40xf32>, vector<2x2xf32>
  vector.print %corner : vector<2x2xf32>
  return
}
