// RUN: %check_rewrite %s

// An unrolled update of 3,000 disjoint rows must stay in place, as it does with 1,000 rows.
// steps: inline -canonicalize bufferize
// at most: 1 memref\.alloc
func.func @update(%input: tensor<3000x8xf32>) -> tensor<3000x8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %row_count = arith.constant 3000 : index
  %result = scf.for %i = %c0 to %row_count step %c1 iter_args(%output = %input) -> tensor<3000x8xf32> {
    %row = tensor.extract_slice %input[%i, 0] [1, 8] [1, 1] : tensor<3000x8xf32> to tensor<1x8xf32>
    %new = linalg.exp ins(%row : tensor<1x8xf32>) outs(%row : tensor<1x8xf32>) -> tensor<1x8xf32>
    %next = tensor.insert_slice %new into %output[%i, 0] [1, 8] [1, 1] : tensor<1x8xf32> into tensor<3000x8xf32>
    scf.yield %next : tensor<3000x8xf32>
  }
  return %result : tensor<3000x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loop {factor = 3000} : !transform.any_op
    transform.yield
  }
}
