// RUN: %check_rewrite %s

// A tile that is only written and read back as one whole vector needs no allocation.
// at most: 0 memref\.alloc\(
// prints: 12
func.func @kernel(%input: tensor<2x8xf32>, %output: memref<8xf32>, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<8xf32>
  %empty = tensor.empty() : tensor<8xf32>
  %tile = vector.transfer_write %zeros, %empty[%c0] {in_bounds = [true]} : vector<8xf32>, tensor<8xf32>
  %init = vector.transfer_read %tile[%c0], %zero {in_bounds = [true]} : tensor<8xf32>, vector<8xf32>
  // The form that hoist_loop_invariant_subsets leaves: the tensor is carried unchanged.
  %result:2 = scf.for %k = %c0 to %count step %c1 iter_args(%carried = %tile, %sum = %init) -> (tensor<8xf32>, vector<8xf32>) {
    %row = vector.transfer_read %input[%k, %c0], %zero {in_bounds = [true]} : tensor<2x8xf32>, vector<8xf32>
    %next = arith.addf %sum, %row : vector<8xf32>
    scf.yield %carried, %next : tensor<8xf32>, vector<8xf32>
  }
  %written = vector.transfer_write %result#1, %result#0[%c0] {in_bounds = [true]} : vector<8xf32>, tensor<8xf32>
  %reloaded = vector.transfer_read %written[%c0], %zero {in_bounds = [true]} : tensor<8xf32>, vector<8xf32>
  %doubled = arith.addf %reloaded, %reloaded : vector<8xf32>
  vector.transfer_write %doubled, %output[%c0] {in_bounds = [true]} : vector<8xf32>, memref<8xf32>
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %input = arith.constant dense<3.0> : tensor<2x8xf32>
  %output = memref.alloca() : memref<8xf32>
  func.call @kernel(%input, %output, %c2) : (tensor<2x8xf32>, memref<8xf32>, index) -> ()
  %element = memref.load %output[%c2] : memref<8xf32>
  vector.print %element : f32
  return
}
