// RUN: %check_rewrite %s @hone_pipeline

// No transposed weights, and no copy of the result that is returned twice.
// count: 2 memref.alloc
// count: 0 memref.copy
// count: 0 linalg.transpose
func.func @f(%a: tensor<2x3xi32>, %w: tensor<2x3xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %e = tensor.empty() : tensor<3x2xi32>
  %t = linalg.transpose ins(%w : tensor<2x3xi32>) outs(%e : tensor<3x2xi32>) permutation = [1, 0]
  %zeros = arith.constant dense<0> : tensor<2x2xi32>
  %p = linalg.matmul ins(%a, %t : tensor<2x3xi32>, tensor<3x2xi32>) outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  %twice = arith.addi %p, %p : tensor<2x2xi32>
  %flat = tensor.collapse_shape %twice [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  return %flat, %flat : tensor<4xi32>, tensor<4xi32>
}

func.func @main() {
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %w = arith.constant dense<[[1, 0, 0], [0, 1, 1]]> : tensor<2x3xi32>
  %r:2 = call @f(%a, %w) : (tensor<2x3xi32>, tensor<2x3xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  call @show(%r#0) : (tensor<4xi32>) -> ()
  // prints: ( 2, 10, 8, 22 )
  call @show(%r#1) : (tensor<4xi32>) -> ()
  // prints: ( 2, 10, 8, 22 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
