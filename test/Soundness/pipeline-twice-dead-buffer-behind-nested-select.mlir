// RUN: %check_rewrite %s

// One application of the pipeline must erase a buffer that nothing reads, as a second application does.
// at most: 0 memref\.alloc
func.func @f(%c: i1, %d: i1, %value: i32, %trip_count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %trip_count step %c1 {
    %buffer = memref.alloc() : memref<8xi32>
    linalg.fill ins(%value : i32) outs(%buffer : memref<8xi32>)
    %inner = arith.select %c, %buffer, %buffer : memref<8xi32>
    %outer = arith.select %d, %inner, %buffer : memref<8xi32>
    memref.dealloc %outer : memref<8xi32>
  }
  return
}
