// RUN: %check_rewrite %s

// A scatter into, and a gather from, a strided slice address the elements of that slice.
// prints: ( 4, 2 )
// prints: ( 1, 7, 3, 8 )
func.func @update(%matrix: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %c0 = arith.constant 0 : index
  %indices = arith.constant dense<[1, 0]> : vector<2xindex>
  %mask = arith.constant dense<true> : vector<2xi1>
  %values = arith.constant dense<[8, 7]> : vector<2xi32>
  %column = tensor.extract_slice %matrix[0, 1] [2, 1] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  %old = vector.gather %column[%c0] [%indices], %mask, %values : tensor<2xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  vector.print %old : vector<2xi32>
  %new = vector.scatter %column[%c0] [%indices], %mask, %values : tensor<2xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32> -> tensor<2xi32>
  %result = tensor.insert_slice %new into %matrix[0, 1] [2, 1] [1, 1] : tensor<2xi32> into tensor<2x2xi32>
  return %result : tensor<2x2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %matrix = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %result = call @update(%matrix) : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %result [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %v = vector.transfer_read %flat[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
