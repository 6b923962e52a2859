// RUN: %check_rewrite %s

// A private callee that frees a select of its argument under a data flag may have freed that argument.
// steps: hone_deallocate
// prints: 1
func.func private @release(%buffer: memref<i32>, %other: memref<i32>, %first: i1, %now: i1) {
  %chosen = arith.select %first, %buffer, %other : memref<i32>
  scf.if %now {
    memref.dealloc %chosen : memref<i32>
  }
  return
}
func.func @main() {
  %true = arith.constant true
  %buffer = memref.alloc() : memref<i32>
  %other = memref.alloca() : memref<i32>
  call @release(%buffer, %other, %true, %true) : (memref<i32>, memref<i32>, i1, i1) -> ()
  vector.print %true : i1
  return
}
