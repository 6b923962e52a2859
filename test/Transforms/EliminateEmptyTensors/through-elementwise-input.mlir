// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// Both steps can run in the destination slice; no temporary buffer is needed.
// count: 0 memref.alloc
func.func @f(%d: tensor<4xi32>, %x: tensor<2xi32>) -> tensor<4xi32> {
  %ea = tensor.empty() : tensor<2xi32>
  %a = linalg.add ins(%x, %x : tensor<2xi32>, tensor<2xi32>) outs(%ea : tensor<2xi32>) -> tensor<2xi32>
  %eb = tensor.empty() : tensor<2xi32>
  %b = linalg.mul ins(%a, %x : tensor<2xi32>, tensor<2xi32>) outs(%eb : tensor<2xi32>) -> tensor<2xi32>
  %r = tensor.insert_slice %b into %d[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %d = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %x = tensor.from_elements %i2, %i3 : tensor<2xi32>
  %r = call @f(%d, %x) : (tensor<4xi32>, tensor<2xi32>) -> tensor<4xi32>
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<4xi32>, vector<4xi32>
  vector.print %row1 : vector<4xi32>
  // prints: ( 8, 18, 3, 4 )
  return
}
