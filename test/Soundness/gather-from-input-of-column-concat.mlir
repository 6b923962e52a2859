// RUN: %check_rewrite %s

// A tensor that vector.gather reads keeps a unit innermost stride, without which the gather does not lower.
// prints: ( 16, 1 )
// prints: 4
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %input = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %table = linalg.mul ins(%input, %input : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %indices = arith.constant dense<[3, 0]> : vector<2xindex>
  %mask = arith.constant dense<true> : vector<2xi1>
  %fallback = arith.constant dense<0> : vector<2xi32>
  %found = vector.gather %table[%c0] [%indices], %mask, %fallback : tensor<4xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  vector.print %found : vector<2xi32>
  %left = tensor.expand_shape %table [[0, 1]] output_shape [4, 1] : tensor<4xi32> into tensor<4x1xi32>
  %right = arith.constant dense<[[5], [6], [7], [8]]> : tensor<4x1xi32>
  %whole = tensor.concat dim(1) %left, %right : (tensor<4x1xi32>, tensor<4x1xi32>) -> tensor<4x2xi32>
  %element = tensor.extract %whole[%c1, %c0] : tensor<4x2xi32>
  vector.print %element : i32
  return
}
