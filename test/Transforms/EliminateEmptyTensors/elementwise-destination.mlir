// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks | FileCheck %s

!t = tensor<2xi32>

// CHECK-LABEL: func.func @given
// CHECK-NOT: memref.alloc
func.func @given(%a: !t, %out: !t) -> !t {
  %empty = tensor.empty() : !t
  %twice = linalg.add ins(%a, %a : !t, !t) outs(%empty : !t) -> !t
  %r = linalg.mul ins(%twice, %a : !t, !t) outs(%out : !t) -> !t
  return %r : !t
}

// The old contents of the destination are an input too.
// CHECK-LABEL: func.func @still_read
// CHECK: memref.alloc
// CHECK-NOT: memref.copy
func.func @still_read(%a: !t, %whole: tensor<4xi32>) -> tensor<4xi32> {
  %empty = tensor.empty() : !t
  %twice = linalg.add ins(%a, %a : !t, !t) outs(%empty : !t) -> !t
  %old = tensor.extract_slice %whole[2] [2] [1] : tensor<4xi32> to !t
  %tile = tensor.extract_slice %whole[2] [2] [1] : tensor<4xi32> to !t
  %r = linalg.mul ins(%twice, %old : !t, !t) outs(%tile : !t) -> !t
  %new = tensor.insert_slice %r into %whole[2] [2] [1] : !t into tensor<4xi32>
  return %new : tensor<4xi32>
}

// CHECK-LABEL: func.func @main
// prints: ( 2, 8 )
// prints: ( 5, 6, 14, 32 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %a = arith.constant dense<[1, 2]> : !t
  %whole = arith.constant dense<[5, 6, 7, 8]> : tensor<4xi32>
  %out = tensor.empty() : !t
  %r = call @given(%a, %out) : (!t, !t) -> !t
  %row = vector.transfer_read %r[%c0], %zero : !t, vector<2xi32>
  vector.print %row : vector<2xi32>
  %s = call @still_read(%a, %whole) : (!t, tensor<4xi32>) -> tensor<4xi32>
  %long = vector.transfer_read %s[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %long : vector<4xi32>
  return
}
