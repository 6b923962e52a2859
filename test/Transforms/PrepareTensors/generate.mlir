// RUN: %check_rewrite %s @hone_pipeline

// Each half is generated where it will live.
// count: 1 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<8xi32>) -> tensor<8xi32> {
  %evens = tensor.generate {
  ^bb0(%i: index):
    %at = arith.addi %i, %i : index
    %x = tensor.extract %t[%at] : tensor<8xi32>
    tensor.yield %x : i32
  } : tensor<4xi32>
  %indices = tensor.generate {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    tensor.yield %x : i32
  } : tensor<4xi32>
  %r = tensor.concat dim(0) %evens, %indices : (tensor<4xi32>, tensor<4xi32>) -> tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi32>
  %r = call @f(%in) : (tensor<8xi32>) -> tensor<8xi32>
  call @show(%r) : (tensor<8xi32>) -> ()
  // prints: ( 1, 3, 5, 7, 0, 1, 2, 3 )
  return
}

func.func private @show(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
