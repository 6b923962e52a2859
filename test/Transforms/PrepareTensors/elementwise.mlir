// RUN: %check_rewrite %s @hone_pipeline

// An argument is never the destination of an op that had none.
// count: 1 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<?xi32>, %go: i1) -> tensor<?xi32> {
  %a = arith.addi %t, %t : tensor<?xi32>
  %b = arith.muli %a, %t : tensor<?xi32>
  %c = math.absi %b : tensor<?xi32>
  return %c : tensor<?xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %c3 = arith.constant 3 : i32
  %own = tensor.splat %c3 : tensor<4xi32>
  %any = tensor.cast %own : tensor<4xi32> to tensor<?xi32>
  %go = arith.constant true
  %r = call @f(%any, %go) : (tensor<?xi32>, i1) -> tensor<?xi32>
  %s = tensor.cast %r : tensor<?xi32> to tensor<4xi32>
  %larger = arith.cmpi sgt, %own, %in : tensor<4xi32>
  %t = arith.select %larger, %s, %own : tensor<4xi1>, tensor<4xi32>
  call @show(%t) : (tensor<4xi32>) -> ()
  // prints: ( 18, 18, 3, 3 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
