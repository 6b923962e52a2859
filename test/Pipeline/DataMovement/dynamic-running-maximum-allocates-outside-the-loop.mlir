// RUN: %check_rewrite %s

// A loop-carried tensor whose dynamic size never changes is not reallocated in each iteration.
// steps: inline
// prints: 5
func.func @kernel(%scores: tensor<3x?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %size = tensor.dim %scores, %c1 : tensor<3x?xf32>
  %empty = tensor.empty(%size) : tensor<?xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %result:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init, %total = %zero) -> (tensor<?xf32>, f32) {
    %block = tensor.extract_slice %scores[%i, 0] [1, %size] [1, 1] : tensor<3x?xf32> to tensor<1x?xf32>
    %new = linalg.reduce { arith.maximumf } ins(%block : tensor<1x?xf32>) outs(%old : tensor<?xf32>) dimensions = [0]
    %growth = linalg.sub ins(%new, %old : tensor<?xf32>, tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
    %element = tensor.extract %growth[%c1] : tensor<?xf32>
    %sum = arith.addf %total, %element : f32
    scf.yield %new, %sum : tensor<?xf32>, f32
  }
  return %result#1 : f32
}

func.func @main() {
  %static = arith.constant dense<[[1.0, 2.0], [3.0, 5.0], [4.0, 1.0]]> : tensor<3x2xf32>
  %scores = tensor.cast %static : tensor<3x2xf32> to tensor<3x?xf32>
  %total = func.call @kernel(%scores) : (tensor<3x?xf32>) -> f32
  vector.print %total : f32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.include @hone_pipeline failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.hone.expect_at_most %root {allocs_in_loops = 0} : !transform.any_op
    transform.yield
  }
}
