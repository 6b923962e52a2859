// RUN: %check_rewrite %s

// A lookup that the stock vectorizer turns into a vector.gather reads the same elements when its table is also a concat's input.
// steps: inline hone_pipeline
// prints: ( 1, 9, 16, 4 )
// prints: ( 1, 4, 1, 2 )
// lower: -canonicalize -lower-vector-mask
module {
func.func @main() {
  %c0 = arith.constant 0 : index
  %padding = arith.constant 0 : i32
  %input = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %rows = arith.constant dense<[0, 1, 1, 0]> : tensor<4xindex>
  %columns = arith.constant dense<[0, 0, 1, 1]> : tensor<4xindex>
  %empty = tensor.empty() : tensor<2x2xi32>
  %table = linalg.mul ins(%input, %input : tensor<2x2xi32>, tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %whole = tensor.concat dim(1) %table, %input : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x4xi32>
  %output = tensor.empty() : tensor<4xi32>
  %found = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%rows, %columns : tensor<4xindex>, tensor<4xindex>) outs(%output : tensor<4xi32>) {
  ^bb0(%row: index, %column: index, %out: i32):
    %element = tensor.extract %table[%row, %column] : tensor<2x2xi32>
    linalg.yield %element : i32
  } -> tensor<4xi32>
  %v = vector.transfer_read %found[%c0], %padding : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  %w = vector.transfer_read %whole[%c0, %c0], %padding : tensor<2x4xi32>, vector<4xi32>
  vector.print %w : vector<4xi32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %lookup = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %lookup vector_sizes [4] {vectorize_nd_extract} : !transform.any_op
    transform.yield
  }
}
}
