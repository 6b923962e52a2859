// RUN: %check_rewrite %s bufferize --allow-leaks

// The read of the original argument must not see the insert.
// at most: 0 memref\.copy
func.func @f(%t: tensor<4xi32>) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %i9 = arith.constant 9 : i32
  cf.br ^next
^next:
  %u = tensor.insert %i9 into %t[%c0] : tensor<4xi32>
  %old = tensor.extract %t[%c0] : tensor<4xi32>
  %new = tensor.extract %u[%c0] : tensor<4xi32>
  return %old, %new : i32, i32
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %old, %new = call @f(%t) : (tensor<4xi32>) -> (i32, i32)
  vector.print %old : i32
  // prints: 1
  vector.print %new : i32
  // prints: 9
  return
}
