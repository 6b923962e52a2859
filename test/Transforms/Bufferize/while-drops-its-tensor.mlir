// RUN: %check_rewrite %s bufferize --allow-leaks

// Inits and results of scf.while need not line up; the loop must bufferize.
// at most: 0 memref\.copy
func.func @f(%t: tensor<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %r = scf.while (%p = %t) : (tensor<4xi32>) -> i32 {
    %x = tensor.extract %p[%c0] : tensor<4xi32>
    %more = arith.cmpi slt, %x, %i3 : i32
    scf.condition(%more) %x : i32
  } do {
  ^bb0(%x: i32):
    %y = arith.addi %x, %i1 : i32
    %n = tensor.splat %y : tensor<4xi32>
    scf.yield %n : tensor<4xi32>
  }
  return %r : i32
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %r = call @f(%t) : (tensor<4xi32>) -> i32
  vector.print %r : i32
  // prints: 3
  return
}
