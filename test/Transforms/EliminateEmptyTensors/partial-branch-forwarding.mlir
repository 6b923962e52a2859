// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks

// One branch computes in the slice. The others copy or fill into it, or leave it.
// count: 1 memref.alloc
// count: 1 linalg.copy
// count: 0 memref.copy
func.func @f(%which: index, %t: tensor<4xi32>) -> tensor<8xi32> {
  %sevens = arith.constant dense<7> : tensor<4xi32>
  %e = tensor.empty() : tensor<4xi32>
  %a = scf.index_switch %which -> tensor<4xi32>
  case 0 {
    %x = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %x : tensor<4xi32>
  }
  case 1 {
    scf.yield %t : tensor<4xi32>
  }
  case 2 {
    scf.yield %sevens : tensor<4xi32>
  }
  default {
    scf.yield %e : tensor<4xi32>
  }
  %zeros = arith.constant dense<0> : tensor<8xi32>
  %r = tensor.insert_slice %a into %zeros[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
  return %r : tensor<8xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  scf.for %which = %c0 to %c3 step %c1 {
    %r = func.call @f(%which, %in) : (index, tensor<4xi32>) -> tensor<8xi32>
    func.call @show(%r) : (tensor<8xi32>) -> ()
  }
  // prints: ( 0, 0, 1, 4, 9, 16, 0, 0 )
  // prints: ( 0, 0, 1, 2, 3, 4, 0, 0 )
  // prints: ( 0, 0, 7, 7, 7, 7, 0, 0 )
  return
}

func.func private @show(%t: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<8xi32>, vector<8xi32>
  vector.print %row : vector<8xi32>
  return
}
