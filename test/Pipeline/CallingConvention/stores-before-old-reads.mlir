// RUN: %check_rewrite %s

// The stores wait for the read of the old cache, and an assertion before the return is no reason to copy a result.
// steps: hone_static_pipeline
// at most: 0 \.copy

func.func @step(%cache: tensor<2xi32>, %x: i32) -> (tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %buffer = bufferization.to_buffer %cache : tensor<2xi32> to memref<2xi32>
  scf.for %i = %c0 to %c2 step %c1 {
    memref.store %x, %buffer[%i] : memref<2xi32>
  }
  %new = bufferization.to_tensor %buffer restrict : memref<2xi32> to tensor<2xi32>
  %old = arith.addi %cache, %cache : tensor<2xi32>
  vector.print %x : i32
  %positive = arith.constant true
  cf.assert %positive, "unreachable"
  return %new, %old : tensor<2xi32>, tensor<2xi32>
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %seven = arith.constant 7 : i32
  %cache = tensor.from_elements %three, %three : tensor<2xi32>
  // prints: 7
  %results:2 = func.call @step(%cache, %seven) : (tensor<2xi32>, i32) -> (tensor<2xi32>, tensor<2xi32>)
  // prints: 7
  %new = tensor.extract %results#0[%c1] : tensor<2xi32>
  vector.print %new : i32
  // prints: 6
  %old = tensor.extract %results#1[%c1] : tensor<2xi32>
  vector.print %old : i32
  return
}
