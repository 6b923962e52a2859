// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// When the condition is false the buffer must keep its contents.
func.func @f(%m: memref<4xi32>, %go: i1) {
  %i7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  scf.if %go {
    bufferization.materialize_in_destination %t in restrict writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %false = arith.constant false
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%m : memref<4xi32>)
  call @f(%m, %false) : (memref<4xi32>, i1) -> ()
  %row1 = vector.transfer_read %m[%c0], %i0 : memref<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 1, 1, 1, 1 )
  return
}
