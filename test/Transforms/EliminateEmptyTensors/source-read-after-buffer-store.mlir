// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The tensor is a value: a store to the buffer after the materialization must not change it.
func.func @f(%m: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %i7 = arith.constant 7 : i32
  %i9 = arith.constant 9 : i32
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  memref.store %i9, %m[%c0] : memref<4xi32>
  %x = tensor.extract %t[%c0] : tensor<4xi32>
  return %x : i32
}

func.func @main() {
  %m = memref.alloc() : memref<4xi32>
  %x = call @f(%m) : (memref<4xi32>) -> i32
  vector.print %x : i32
  // prints: 7
  return
}
