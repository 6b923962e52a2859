// RUN: %check_rewrite %s

// A loop that calls a private function with a tensor result does not allocate in each iteration.
// prints: 64
// at most: 0 func\.func private @add_to_self(?:(?!func\.func)[\s\S])*memref\.alloc\(
func.func private @add_to_self(%x: tensor<?xf32>, %size: index) -> tensor<?xf32> {
  %empty = tensor.empty(%size) : tensor<?xf32>
  %sum = linalg.add ins(%x, %x : tensor<?xf32>, tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  return %sum : tensor<?xf32>
}
func.func @kernel(%x: tensor<?xf32>, %size: index, %count: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %total = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %zero) -> f32 {
    %doubled = func.call @add_to_self(%x, %size) : (tensor<?xf32>, index) -> tensor<?xf32>
    %element = tensor.extract %doubled[%i] : tensor<?xf32>
    %next = arith.addf %partial, %element : f32
    scf.yield %next : f32
  }
  return %total : f32
}
func.func @main() {
  %c4 = arith.constant 4 : index
  %static = arith.constant dense<[2.0, 6.0, 10.0, 14.0]> : tensor<4xf32>
  %x = tensor.cast %static : tensor<4xf32> to tensor<?xf32>
  %total = func.call @kernel(%x, %c4, %c4) : (tensor<?xf32>, index, index) -> f32
  vector.print %total : f32
  return
}
