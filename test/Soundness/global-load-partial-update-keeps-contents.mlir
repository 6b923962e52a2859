// RUN: %check_rewrite %s

// An insertion into a loaded ml_program.global must keep the elements that it does not overwrite.
// prints: ( 1, 2, 9, 4 )
ml_program.global private mutable @cache(dense<[1, 2, 3, 4]> : tensor<4xi32>) : tensor<4xi32>

func.func @append_entry(%entry: tensor<1xi32>, %position: index) {
  %cache = ml_program.global_load @cache : tensor<4xi32>
  %updated = tensor.insert_slice %entry into %cache[%position] [1] [1] : tensor<1xi32> into tensor<4xi32>
  ml_program.global_store @cache = %updated : tensor<4xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %padding = arith.constant 0 : i32
  %entry = arith.constant dense<9> : tensor<1xi32>
  call @append_entry(%entry, %c2) : (tensor<1xi32>, index) -> ()
  %cache = ml_program.global_load @cache : tensor<4xi32>
  %contents = vector.transfer_read %cache[%c0], %padding {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  vector.print %contents : vector<4xi32>
  return
}
