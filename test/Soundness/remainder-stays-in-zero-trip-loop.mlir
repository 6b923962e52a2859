// RUN: %check_rewrite %s

// A remainder that sizes an allocation must not run when its loop has no iteration, since its divisor may then be zero.
// prints: 0
func.func @sum_tails(%total: index, %group_count: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %group_count step %c1 iter_args(%partial = %c0) -> index {
    %tail = arith.remui %total, %group_count : index
    %size = arith.addi %tail, %c1 : index
    %scratch = memref.alloc(%size) : memref<?xindex>
    memref.store %i, %scratch[%tail] : memref<?xindex>
    %element = memref.load %scratch[%tail] : memref<?xindex>
    %next = arith.addi %partial, %element : index
    scf.yield %next : index
  }
  return %sum : index
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c10 = arith.constant 10 : index
  %sum = call @sum_tails(%c10, %c0) : (index, index) -> index
  vector.print %sum : index
  return
}
