// RUN: %check_rewrite %s simplify_deallocs
// RUN: %check_rewrite %s @hone_deallocate

// The loop result is one of the two buffers, so the retained one must survive the first dealloc.
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %true = arith.constant true
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%a : memref<4xi32>)
  linalg.fill ins(%i2 : i32) outs(%b : memref<4xi32>)
  %best = scf.parallel (%k) = (%c0) to (%c2) step (%c1) init (%a) -> memref<4xi32> {
    scf.reduce(%b : memref<4xi32>) {
    ^bb0(%l: memref<4xi32>, %r: memref<4xi32>):
      %x = memref.load %l[%c0] : memref<4xi32>
      %y = memref.load %r[%c0] : memref<4xi32>
      %greater = arith.cmpi sgt, %x, %y : i32
      %pick = arith.select %greater, %l, %r : memref<4xi32>
      scf.reduce.return %pick : memref<4xi32>
    }
  }
  %own = bufferization.dealloc (%a, %b : memref<4xi32>, memref<4xi32>) if (%true, %true) retain (%best : memref<4xi32>)
  %x = memref.load %best[%c0] : memref<4xi32>
  bufferization.dealloc (%best : memref<4xi32>) if (%own)
  return %x : i32
}

func.func @main() {
  %x = call @f() : () -> i32
  vector.print %x : i32
  // prints: 2
  return
}
