// RUN: %check_rewrite %s

// A tile of a shared output that starts as tensor.empty has undefined contents, so it is never copied.
// at most: 0 memref\.copy
// prints: 7
func.func @kernel(%bias: tensor<16xf32>) -> tensor<4x16xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant 0.0 : f32
  %threes = arith.constant dense<3.0> : vector<8xf32>
  %empty = tensor.empty() : tensor<4x16xf32>
  %result = scf.forall (%row) in (4) shared_outs(%output = %empty) -> tensor<4x16xf32> {
    %tile = tensor.extract_slice %output[%row, 0] [1, 16] [1, 1] : tensor<4x16xf32> to tensor<16xf32>
    // A tiled and vectorized linalg.fill.
    %filled = scf.for %i = %c0 to %c16 step %c8 iter_args(%current = %tile) -> tensor<16xf32> {
      %next = vector.transfer_write %threes, %current[%i] {in_bounds = [true]} : vector<8xf32>, tensor<16xf32>
      scf.yield %next : tensor<16xf32>
    }
    // A tiled and vectorized elementwise consumer with the same init.
    %sum = scf.for %i = %c0 to %c16 step %c8 iter_args(%current = %tile) -> tensor<16xf32> {
      %left = vector.transfer_read %filled[%i], %zero {in_bounds = [true]} : tensor<16xf32>, vector<8xf32>
      %right = vector.transfer_read %bias[%i], %zero {in_bounds = [true]} : tensor<16xf32>, vector<8xf32>
      %added = arith.addf %left, %right : vector<8xf32>
      %next = vector.transfer_write %added, %current[%i] {in_bounds = [true]} : vector<8xf32>, tensor<16xf32>
      scf.yield %next : tensor<16xf32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %output[%row, 0] [1, 16] [1, 1] : tensor<16xf32> into tensor<4x16xf32>
    }
  }
  return %result : tensor<4x16xf32>
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %bias = arith.constant dense<4.0> : tensor<16xf32>
  %result = func.call @kernel(%bias) : (tensor<16xf32>) -> tensor<4x16xf32>
  %element = tensor.extract %result[%c3, %c9] : tensor<4x16xf32>
  vector.print %element : f32
  return
}
