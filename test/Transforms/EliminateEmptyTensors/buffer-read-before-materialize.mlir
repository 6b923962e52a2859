// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The load comes before the materialization, so it must see the old buffer contents.
func.func @f(%m: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %i7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%i7 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %old = memref.load %m[%c0] : memref<4xi32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  return %old : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%m : memref<4xi32>)
  %old = call @f(%m) : (memref<4xi32>) -> i32
  vector.print %old : i32
  // prints: 1
  %row1 = vector.transfer_read %m[%c0], %i0 : memref<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 7, 7, 7, 7 )
  return
}
