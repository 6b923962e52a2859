// RUN: %check_rewrite %s

// A private function that casts its argument to an unranked tensor and reshapes it reads the elements of its caller's slice.
// prints: 5
func.func private @get_last(%data: tensor<2x2xi32>) -> i32 {
  %c3 = arith.constant 3 : index
  %shape = arith.constant dense<4> : tensor<1xindex>
  %unranked = tensor.cast %data : tensor<2x2xi32> to tensor<*xi32>
  %flat = call @flatten(%unranked, %shape) : (tensor<*xi32>, tensor<1xindex>) -> tensor<?xi32>
  %last = tensor.extract %flat[%c3] : tensor<?xi32>
  return %last : i32
}
func.func private @flatten(%data: tensor<*xi32>, %shape: tensor<1xindex>) -> tensor<?xi32> {
  %flat = tensor.reshape %data(%shape) : (tensor<*xi32>, tensor<1xindex>) -> tensor<?xi32>
  return %flat : tensor<?xi32>
}
func.func @main() {
  %matrix = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7]]> : tensor<2x4xi32>
  %left = tensor.extract_slice %matrix[0, 0] [2, 2] [1, 1] : tensor<2x4xi32> to tensor<2x2xi32>
  %last = call @get_last(%left) : (tensor<2x2xi32>) -> i32
  vector.print %last : i32
  return
}
