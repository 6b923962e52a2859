// RUN: %check_rewrite %s

// Hoisting does not replace a small dynamic allocation with one of its constant upper bound when that bound is terabytes.
// prints: 6
// at most: 0 memref\.alloc\(\).*memref<\d{10,}x
func.func @kernel(%count: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %count step %c1 iter_args(%partial = %c0) -> index {
    %size = affine.min affine_map<(i) -> (i + 1, 9007199254740991)>(%i)
    %scratch = memref.alloc(%size) : memref<?xindex>
    linalg.fill ins(%i : index) outs(%scratch : memref<?xindex>)
    %element = memref.load %scratch[%i] : memref<?xindex>
    %next = arith.addi %partial, %element : index
    scf.yield %next : index
  }
  return %total : index
}
func.func @main() {
  %c4 = arith.constant 4 : index
  %total = func.call @kernel(%c4) : (index) -> index
  vector.print %total : index
  return
}
