// RUN: %check_rewrite %s bufferize --allow-leaks

// A tensor that the callee only reads is passed without a copy.
// at most: 0 memref\.copy
func.func private @first(%t: tensor<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %x = tensor.extract %t[%c0] : tensor<4xi32>
  return %x : i32
}

func.func @f(%t: tensor<4xi32>) -> i32 {
  %x = call @first(%t) : (tensor<4xi32>) -> i32
  return %x : i32
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %r = call @f(%t) : (tensor<4xi32>) -> i32
  vector.print %r : i32
  // prints: 1
  return
}
