// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// Both buffers must receive the values, with at most one restrict to_tensor per buffer.
func.func @f(%a: memref<4xi32>, %b: memref<4xi32>) {
  %i7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  bufferization.materialize_in_destination %t in restrict writable %a : (tensor<4xi32>, memref<4xi32>) -> ()
  bufferization.materialize_in_destination %t in restrict writable %b : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  call @f(%a, %b) : (memref<4xi32>, memref<4xi32>) -> ()
  %row1 = vector.transfer_read %a[%c0], %i0 : memref<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 7, 7, 7, 7 )
  %row2 = vector.transfer_read %b[%c0], %i0 : memref<4xi32>, vector<4xi32>
  vector.print %row2 : vector<4xi32>
  // prints: ( 7, 7, 7, 7 )
  return
}
