// RUN: %check_rewrite %s bufferize --allow-leaks

// The function never writes its argument, so no copy is needed at the recursive call.
// count: 0 memref.alloc
func.func @f(%t: tensor<4xi32>, %k: index) -> i32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %i0 = arith.constant 0 : i32
  %end = arith.cmpi eq, %k, %c4 : index
  %r = scf.if %end -> i32 {
    scf.yield %i0 : i32
  } else {
    %next = arith.addi %k, %c1 : index
    %rest = func.call @f(%t, %next) : (tensor<4xi32>, index) -> i32
    %x = tensor.extract %t[%k] : tensor<4xi32>
    %sum = arith.addi %x, %rest : i32
    scf.yield %sum : i32
  }
  return %r : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %r = call @f(%t, %c0) : (tensor<4xi32>, index) -> i32
  vector.print %r : i32
  // prints: 10
  return
}
