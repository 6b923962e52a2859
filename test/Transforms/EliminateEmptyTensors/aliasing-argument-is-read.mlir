// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// Two arguments may be one buffer, which the load must see unchanged.
func.func @f(%t: tensor<4xi32>, %m: memref<4xi32>, %other: memref<4xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<4xi32>
  %a = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %old = memref.load %other[%c1] : memref<4xi32>
  bufferization.materialize_in_destination %a in restrict writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  return %old : i32
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %m = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %in in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %old = call @f(%in, %m, %m) : (tensor<4xi32>, memref<4xi32>, memref<4xi32>) -> i32
  vector.print %old : i32
  // prints: 2
  return
}
