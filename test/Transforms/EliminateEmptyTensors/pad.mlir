// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks | FileCheck %s

// Only the border is filled.
// count: 1 memref.alloc
// count: 0 memref.copy
// CHECK: linalg.fill {{.*}} memref<1xi32
// CHECK: linalg.fill {{.*}} memref<3xi32
func.func @f(%t: tensor<4xi32>) -> tensor<8xi32> {
  %e = tensor.empty() : tensor<4xi32>
  %a = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %r = tensor.pad %a low[1] high[3] {
  ^bb0(%i: index):
    %seven = arith.constant 7 : i32
    tensor.yield %seven : i32
  } : tensor<4xi32> to tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<8xi32>
  call @show8(%r) : (tensor<8xi32>) -> ()
  // prints: ( 7, 1, 4, 9, 16, 7, 7, 7 )
  return
}

func.func private @show8(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
