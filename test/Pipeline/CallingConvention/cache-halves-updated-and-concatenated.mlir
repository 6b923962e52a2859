// RUN: %check_rewrite %s

// Two halves of a carried tensor that are each updated and concatenated in their original order are updated in place.
// prints: 7
// at most: 0 memref\.copy
// at most: 1 memref\.alloc\(
func.func @kernel(%count: index, %value: f32) -> tensor<2x64xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x64xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x64xf32>) -> tensor<2x64xf32>
  %last = scf.for %i = %c0 to %count step %c1 iter_args(%cache = %init) -> tensor<2x64xf32> {
    %keys = tensor.extract_slice %cache[0, 0] [1, 64] [1, 1] : tensor<2x64xf32> to tensor<1x64xf32>
    %values = tensor.extract_slice %cache[1, 0] [1, 64] [1, 1] : tensor<2x64xf32> to tensor<1x64xf32>
    %new_keys = tensor.insert %value into %keys[%c0, %i] : tensor<1x64xf32>
    %new_values = tensor.insert %value into %values[%c0, %i] : tensor<1x64xf32>
    %next = tensor.concat dim(0) %new_keys, %new_values : (tensor<1x64xf32>, tensor<1x64xf32>) -> tensor<2x64xf32>
    scf.yield %next : tensor<2x64xf32>
  }
  return %last : tensor<2x64xf32>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7.0 : f32
  %cache = func.call @kernel(%c3, %seven) : (index, f32) -> tensor<2x64xf32>
  %element = tensor.extract %cache[%c1, %c1] : tensor<2x64xf32>
  vector.print %element : f32
  return
}
