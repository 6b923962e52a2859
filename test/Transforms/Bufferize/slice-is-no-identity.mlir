// RUN: %check_rewrite %s bufferize --allow-leaks

// A slice with dynamic sizes has the strides of its source, so it is copied out.
// at most: 1 memref\.copy
func.func @f(%t: tensor<?x?xi32>, %n: index) -> tensor<?x?xi32> {
  %s = tensor.extract_slice %t[0, 0] [%n, %n] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
  return %s : tensor<?x?xi32>
}

func.func @main() {
  %in = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %any = tensor.cast %in : tensor<2x3xi32> to tensor<?x?xi32>
  %c2 = arith.constant 2 : index
  %r = call @f(%any, %c2) : (tensor<?x?xi32>, index) -> tensor<?x?xi32>
  %square = tensor.cast %r : tensor<?x?xi32> to tensor<2x2xi32>
  %flat = tensor.collapse_shape %square [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  call @show(%flat) : (tensor<4xi32>) -> ()
  // prints: ( 1, 2, 4, 5 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
