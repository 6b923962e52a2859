// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The offset is in bounds only under the guard; nothing may be written outside the destination.
func.func @f(%d: tensor<4xi32>, %at: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<2xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %fits = arith.cmpi ule, %at, %c2 : index
  %r = scf.if %fits -> i32 {
    %w = tensor.insert_slice %t into %d[%at] [2] [1] : tensor<2xi32> into tensor<4xi32>
    %x = tensor.extract %w[%c0] : tensor<4xi32>
    scf.yield %x : i32
  } else {
    scf.yield %i0 : i32
  }
  return %r : i32
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %d = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %at = arith.constant 40 : index
  %r = call @f(%d, %at) : (tensor<4xi32>, index) -> i32
  vector.print %r : i32
  // prints: 0
  return
}
