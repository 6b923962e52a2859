// RUN: %check_rewrite %s

// A memref.alloca that one iteration uses is hoisted out of the loop, so that the stack does not grow with the trip count.
// prints: 4999950000
// at most: 0 scf\.for[\s\S]*memref\.alloca\(
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 1024 : index
  %count = arith.constant 100000 : index
  %total = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %c0) -> index {
    %scratch = memref.alloca() : memref<1024xindex>
    %position = arith.remui %i, %size : index
    memref.store %i, %scratch[%position] : memref<1024xindex>
    %element = memref.load %scratch[%position] : memref<1024xindex>
    %next = arith.addi %partial, %element : index
    scf.yield %next : index
  }
  vector.print %total : index
  return
}
