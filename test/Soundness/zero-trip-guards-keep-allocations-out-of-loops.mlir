// RUN: %check_rewrite %s

// An allocation whose size is valid only if its loops run leaves them with a size that is zero otherwise.
// prints: 0
// prints: 6
// prints: 0
// at most: 0 \n {6,}%\w+ = memref\.alloc
func.func @sum(%rows: index, %columns: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %rows step %c1 iter_args(%outer = %c0) -> index {
    %row = affine.for %j = 0 to %columns iter_args(%inner = %outer) -> index {
      %scratch = memref.alloc(%rows, %columns) : memref<?x?xindex>
      memref.store %inner, %scratch[%i, %j] : memref<?x?xindex>
      %element = memref.load %scratch[%i, %j] : memref<?x?xindex>
      %next = arith.addi %element, %c1 : index
      affine.yield %next : index
    }
    scf.yield %row : index
  }
  return %total : index
}
func.func @double(%count: index, %init: memref<?xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %count step %c1 iter_args(%old = %init) -> memref<?xindex> {
    %new = memref.alloc(%count) : memref<?xindex>
    %element = memref.load %old[%c0] : memref<?xindex>
    memref.store %element, %new[%c0] : memref<?xindex>
    scf.yield %new : memref<?xindex>
  }
  %element = memref.load %last[%c0] : memref<?xindex>
  return %element : index
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %negative = arith.constant -100000 : index
  %none = call @sum(%c2, %negative) : (index, index) -> index
  vector.print %none : index
  %six = call @sum(%c2, %c3) : (index, index) -> index
  vector.print %six : index
  %init = memref.alloc(%c1) : memref<?xindex>
  memref.store %c0, %init[%c0] : memref<?xindex>
  %zero = call @double(%negative, %init) : (index, memref<?xindex>) -> index
  vector.print %zero : index
  return
}
