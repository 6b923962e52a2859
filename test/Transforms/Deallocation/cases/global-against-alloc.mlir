// RUN: %check_rewrite %s simplify_deallocs
// RUN: %check_rewrite %s @hone_deallocate

// A global is never a fresh allocation, so the scratch buffer is freed without a run-time alias check.
// count: 0 memref.extract_aligned_pointer_as_index
memref.global "private" @table : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @f() -> i32 {
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %true = arith.constant true
  %g = memref.get_global @table : memref<4xi32>
  %scratch = memref.alloc() : memref<4xi32>
  memref.copy %g, %scratch : memref<4xi32> to memref<4xi32>
  %x = memref.load %scratch[%c1] : memref<4xi32>
  %own = bufferization.dealloc (%scratch : memref<4xi32>) if (%true) retain (%g : memref<4xi32>)
  %y = arith.select %own, %i0, %x : i32
  return %y : i32
}

func.func @main() {
  %x = call @f() : () -> i32
  vector.print %x : i32
  // prints: 2
  return
}
