// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// The chain runs through a while loop, a for loop and a switch.
// count: 1 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<4xi32>) -> tensor<8xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = tensor.empty() : tensor<4xi32>
  %a = scf.index_switch %c1 -> tensor<4xi32>
  case 0 {
    %x = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %x : tensor<4xi32>
  }
  default {
    %x = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %x : tensor<4xi32>
  }
  %b = scf.for %i = %c0 to %c2 step %c1 iter_args(%p = %a) -> tensor<4xi32> {
    %x = linalg.add ins(%p, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %x : tensor<4xi32>
  }
  %c:2 = scf.while (%p = %b, %i = %c0) : (tensor<4xi32>, index) -> (index, tensor<4xi32>) {
    %more = arith.cmpi ult, %i, %c2 : index
    scf.condition(%more) %i, %p : index, tensor<4xi32>
  } do {
  ^bb0(%i: index, %q: tensor<4xi32>):
    %x = linalg.add ins(%q, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    %next = arith.addi %i, %c1 : index
    scf.yield %x, %next : tensor<4xi32>, index
  }
  %zeros = arith.constant dense<0> : tensor<8xi32>
  %r = tensor.insert_slice %c#1 into %zeros[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<8xi32>
  call @show8(%r) : (tensor<8xi32>) -> ()
  // prints: ( 0, 0, 6, 12, 18, 24, 0, 0 )
  return
}

func.func private @show8(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
