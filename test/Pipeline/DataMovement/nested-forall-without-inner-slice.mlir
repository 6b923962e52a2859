// RUN: %check_rewrite %s

// An inner forall that updates its whole shared output without an extract_slice needs no copy.
// prints: 4
// at most: 0 memref\.copy
// at most: 1 memref\.alloc\(
func.func @kernel(%size: index, %value: f32) -> tensor<?x4xf32> {
  %empty = tensor.empty(%size) : tensor<?x4xf32>
  %init = linalg.fill ins(%value : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %result = scf.forall (%column) = (0) to (4) step (2) shared_outs(%outer = %init) -> tensor<?x4xf32> {
    %half = tensor.extract_slice %outer[0, %column] [%size, 2] [1, 1] : tensor<?x4xf32> to tensor<?x2xf32>
    %updated = scf.forall (%thread) in (1) shared_outs(%inner = %half) -> tensor<?x2xf32> {
      %square = linalg.mul ins(%inner, %inner : tensor<?x2xf32>, tensor<?x2xf32>) outs(%inner : tensor<?x2xf32>) -> tensor<?x2xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %square into %inner[0, 0] [%size, 2] [1, 1] : tensor<?x2xf32> into tensor<?x2xf32>
      }
    } {mapping = [#gpu.thread<x>]}
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %updated into %outer[0, %column] [%size, 2] [1, 1] : tensor<?x2xf32> into tensor<?x4xf32>
    }
  }
  return %result : tensor<?x4xf32>
}
func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant 2.0 : f32
  %y = func.call @kernel(%c3, %two) : (index, f32) -> tensor<?x4xf32>
  %element = tensor.extract %y[%c2, %c3] : tensor<?x4xf32>
  vector.print %element : f32
  return
}
