// RUN: %check_rewrite %s --allow-leaks

// A tensor.dim of the result does not keep a transpose whose readers were folded.
// steps: fold_data_movement
// count: 0 linalg.transpose

func.func @f(%a: tensor<?x?xi32>, %size: index) -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty(%size, %size) : tensor<?x?xi32>
  %transposed = linalg.transpose ins(%a : tensor<?x?xi32>) outs(%empty : tensor<?x?xi32>) permutation = [1, 0]
  %rows = tensor.dim %transposed, %c0 : tensor<?x?xi32>
  %init = tensor.empty(%rows, %size) : tensor<?x?xi32>
  %r = linalg.sub ins(%transposed, %a : tensor<?x?xi32>, tensor<?x?xi32>) outs(%init : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %values = arith.constant dense<[[1, 2], [7, 4]]> : tensor<2x2xi32>
  %a = tensor.cast %values : tensor<2x2xi32> to tensor<?x?xi32>
  %r = call @f(%a, %c2) : (tensor<?x?xi32>, index) -> tensor<?x?xi32>
  %x = tensor.extract %r[%c0, %c1] : tensor<?x?xi32>
  // prints: 5
  vector.print %x : i32
  return
}
