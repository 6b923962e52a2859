// RUN: %check_rewrite %s

// A memref.dim that bounds an affine.for stays a valid affine symbol when its buffer is yielded to the next iteration.
// prints: 8
func.func @double_repeatedly(%size: index, %count: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %init = memref.alloc(%size) : memref<?xi32>
  linalg.fill ins(%one : i32) outs(%init : memref<?xi32>)
  %result = scf.for %step = %c0 to %count step %c1 iter_args(%old = %init) -> memref<?xi32> {
    %new = memref.alloc(%size) : memref<?xi32>
    %extent = memref.dim %new, %c0 : memref<?xi32>
    affine.for %i = 0 to %extent {
      %element = affine.load %old[%i] : memref<?xi32>
      %doubled = arith.addi %element, %element : i32
      affine.store %doubled, %new[%i] : memref<?xi32>
    }
    scf.yield %new : memref<?xi32>
  }
  %first = memref.load %result[%c0] : memref<?xi32>
  return %first : i32
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %first = call @double_repeatedly(%c3, %c3) : (index, index) -> i32
  vector.print %first : i32
  return
}
