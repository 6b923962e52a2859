// RUN: %check_rewrite %s

// ml_program.global_store must store the contents of a tensor that is also read after the store.
// prints: 11
// prints: ( 11, 12, 13, 14 )
ml_program.global private mutable @state(dense<[1, 2, 3, 4]> : tensor<4xi32>) : tensor<4xi32>

func.func @advance_state(%input: tensor<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %old = ml_program.global_load @state : tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %new = linalg.add ins(%old, %input : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  ml_program.global_store @state = %new : tensor<4xi32>
  %first = tensor.extract %new[%c0] : tensor<4xi32>
  return %first : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %padding = arith.constant 0 : i32
  %input = arith.constant dense<10> : tensor<4xi32>
  %first = call @advance_state(%input) : (tensor<4xi32>) -> i32
  vector.print %first : i32
  %state = ml_program.global_load @state : tensor<4xi32>
  %contents = vector.transfer_read %state[%c0], %padding {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  vector.print %contents : vector<4xi32>
  return
}
