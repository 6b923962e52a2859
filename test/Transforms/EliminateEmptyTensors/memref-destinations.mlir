// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// Nothing touches either buffer early, so both are written directly.
// count: 0 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<4xi32>, %m: memref<4xi32>, %n: memref<4xi32>) {
  %e = tensor.empty() : tensor<4xi32>
  %a = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %b = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  bufferization.materialize_in_destination %a in restrict writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  bufferization.materialize_in_destination %b in restrict writable %n : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %m = memref.alloc() : memref<4xi32>
  %n = memref.alloc() : memref<4xi32>
  call @f(%in, %m, %n) : (tensor<4xi32>, memref<4xi32>, memref<4xi32>) -> ()
  %a = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %b = bufferization.to_tensor %n restrict : memref<4xi32> to tensor<4xi32>
  call @show(%a) : (tensor<4xi32>) -> ()
  // prints: ( 1, 4, 9, 16 )
  call @show(%b) : (tensor<4xi32>) -> ()
  // prints: ( 2, 4, 6, 8 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
