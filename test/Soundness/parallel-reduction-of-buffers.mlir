// RUN: %check_rewrite %s

// An scf.parallel may reduce buffers that its body allocates.
// steps: hone_deallocate
// prints: 6
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %init = memref.alloc() : memref<1xindex>
  memref.store %c0, %init[%c0] : memref<1xindex>
  %total = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%init) -> memref<1xindex> {
    %part = memref.alloc() : memref<1xindex>
    memref.store %i, %part[%c0] : memref<1xindex>
    scf.reduce(%part : memref<1xindex>) {
    ^bb0(%lhs: memref<1xindex>, %rhs: memref<1xindex>):
      %a = memref.load %lhs[%c0] : memref<1xindex>
      %b = memref.load %rhs[%c0] : memref<1xindex>
      %sum = arith.addi %a, %b : index
      memref.store %sum, %lhs[%c0] : memref<1xindex>
      scf.reduce.return %lhs : memref<1xindex>
    }
  }
  %element = memref.load %total[%c0] : memref<1xindex>
  vector.print %element : index
  return
}
