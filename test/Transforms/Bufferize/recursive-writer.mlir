// RUN: %check_rewrite %s bufferize --allow-leaks

// The recursion updates its argument in place.
// count: 0 memref.alloc
func.func @f(%t: tensor<4xi32>, %n: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> tensor<4xi32> {
    scf.yield %t : tensor<4xi32>
  } else {
    %i = arith.subi %n, %c1 : index
    %rest = func.call @f(%t, %i) : (tensor<4xi32>, index) -> tensor<4xi32>
    %u = tensor.insert %nine into %rest[%i] : tensor<4xi32>
    scf.yield %u : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %c3 = arith.constant 3 : index
  %r = call @f(%in, %c3) : (tensor<4xi32>, index) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 9, 9, 9, 4 )
  call @show(%in) : (tensor<4xi32>) -> ()
  // prints: ( 1, 2, 3, 4 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
