// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// A vectorized accumulation needs no second fill.
// count: 1 linalg.fill
// count: 1 memref.alloc
func.func @f(%x: i32) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<4xi32>
  %filled = linalg.fill ins(%x : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %old = vector.transfer_read %filled[%c0], %x : tensor<4xi32>, vector<2xi32>
  %new = arith.addi %old, %old : vector<2xi32>
  %r = vector.transfer_write %new, %filled[%c0] : vector<2xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %r = call @f(%three) : (i32) -> tensor<4xi32>
  %row = vector.transfer_read %r[%c0], %three : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  // prints: ( 6, 6, 3, 3 )
  return
}
