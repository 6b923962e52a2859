// RUN: %check_rewrite %s bufferize --allow-leaks

// The second write would fit beside what is still needed of the first, but the next would not.
// count: 2 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<8xi32>) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %head = arith.constant dense<9> : vector<2xi32>
  %e = tensor.empty() : tensor<8xi32>
  %twice = linalg.add ins(%t, %t : tensor<8xi32>, tensor<8xi32>) outs(%e : tensor<8xi32>) -> tensor<8xi32>
  %started = vector.transfer_write %head, %e[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<8xi32>
  %tail = arith.constant dense<5> : vector<6xi32>
  %c2 = arith.constant 2 : index
  %whole = vector.transfer_write %tail, %started[%c2] {in_bounds = [true]} : vector<6xi32>, tensor<8xi32>
  %c7 = arith.constant 7 : index
  %last = tensor.extract %twice[%c7] : tensor<8xi32>
  %r = tensor.insert %last into %whole[%c0] : tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi32>
  %r = call @f(%in) : (tensor<8xi32>) -> tensor<8xi32>
  call @show(%r) : (tensor<8xi32>) -> ()
  // prints: ( 16, 9, 5, 5, 5, 5, 5, 5 )
  return
}

func.func private @show(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
