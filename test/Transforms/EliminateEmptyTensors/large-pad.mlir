// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks | FileCheck %s

// The source must be copied, but only the border is filled.
// CHECK: memref.copy %arg0
// CHECK: linalg.fill {{.*}} memref<3xi32
// CHECK-NOT: linalg.
func.func @f(%t: tensor<5000xi32>) -> tensor<5003xi32> {
  %nine = arith.constant 9 : i32
  %r = tensor.pad %t low[3] high[0] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<5000xi32> to tensor<5003xi32>
  return %r : tensor<5003xi32>
}

// CHECK-LABEL: @main
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %in = arith.constant dense<1> : tensor<5000xi32>
  %r = call @f(%in) : (tensor<5000xi32>) -> tensor<5003xi32>
  %row = vector.transfer_read %r[%c0], %zero : tensor<5003xi32>, vector<5xi32>
  vector.print %row : vector<5xi32>
  // prints: ( 9, 9, 9, 1, 1 )
  return
}
