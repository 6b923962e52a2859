// RUN: %check_rewrite %s

// An allocation whose size is the trip count must not run when that count is negative and the loop has no iteration.
// prints: 0
func.func @sum_windows(%length: index, %window: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = arith.subi %length, %window : index
  %sum = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %zero) -> i32 {
    %empty = tensor.empty(%count) : tensor<?xi32>
    %ones = linalg.fill ins(%one : i32) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
    %row = tensor.insert %partial into %ones[%c0] : tensor<?xi32>
    %element = tensor.extract %row[%i] : tensor<?xi32>
    %next = arith.addi %partial, %element : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
func.func @main() {
  %length = arith.constant 10 : index
  %window = arith.constant 1024 : index
  %sum = call @sum_windows(%length, %window) : (index, index) -> i32
  vector.print %sum : i32
  return
}
