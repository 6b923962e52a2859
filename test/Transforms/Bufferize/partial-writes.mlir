// RUN: %check_rewrite %s bufferize --allow-leaks

// Each write covers only a part of a tensor that is read again.
// at most: 3 memref\.copy
func.func @f(%t: tensor<2x2xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %nines = arith.constant dense<9> : vector<2xi32>
  %row = vector.transfer_write %nines, %t[%c0, %c0] : vector<2xi32>, tensor<2x2xi32>
  %flat = tensor.collapse_shape %row [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  call @show(%flat) : (tensor<4xi32>) -> ()
  // prints: ( 9, 9, 3, 4 )
  %diagonal = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%t : tensor<2x2xi32>) {
  ^bb0(%out: i32):
    linalg.yield %zero : i32
  } -> tensor<2x2xi32>
  %second = tensor.collapse_shape %diagonal [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  call @show(%second) : (tensor<4xi32>) -> ()
  // prints: ( 0, 2, 3, 0 )
  %all = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  %sevens = arith.constant dense<7> : vector<4xi32>
  %masked = vector.mask %mask { vector.transfer_write %sevens, %all[%c0] : vector<4xi32>, tensor<4xi32> } : vector<4xi1> -> tensor<4xi32>
  call @show(%masked) : (tensor<4xi32>) -> ()
  // prints: ( 7, 7, 7, 4 )
  call @show(%all) : (tensor<4xi32>) -> ()
  // prints: ( 1, 2, 3, 4 )
  return
}

func.func @main() {
  %in = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %c3 = arith.constant 3 : index
  call @f(%in, %c3) : (tensor<2x2xi32>, index) -> ()
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
