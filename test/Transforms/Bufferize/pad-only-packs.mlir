// RUN: %check_rewrite %s bufferize --allow-leaks

// A pad without padding gets its buffer, and nothing fills that.
// count: 1 memref.alloc
// count: 1 memref.copy
// count: 0 linalg.map
func.func @f(%t: tensor<8xi32>) -> tensor<8xi32> {
  %zero = arith.constant 0 : i32
  %r = tensor.pad %t nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : tensor<8xi32> to tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi32>
  %r = call @f(%in) : (tensor<8xi32>) -> tensor<8xi32>
  call @show(%r) : (tensor<8xi32>) -> ()
  // prints: ( 1, 2, 3, 4, 5, 6, 7, 8 )
  return
}

func.func private @show(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
