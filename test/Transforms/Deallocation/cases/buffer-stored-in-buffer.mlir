// RUN: %check_rewrite %s @hone_deallocate

// The inner buffer is reachable through the box after the scf.if, so it must not be freed before the load.
// may leak
func.func @f(%go: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i7 = arith.constant 7 : i32
  %box = memref.alloca() : memref<memref<4xi32>>
  %fallback = memref.alloca() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%fallback : memref<4xi32>)
  memref.store %fallback, %box[] : memref<memref<4xi32>>
  scf.if %go {
    %inner = memref.alloc() : memref<4xi32>
    linalg.fill ins(%i7 : i32) outs(%inner : memref<4xi32>)
    memref.store %inner, %box[] : memref<memref<4xi32>>
  }
  %m = memref.load %box[] : memref<memref<4xi32>>
  %x = memref.load %m[%c0] : memref<4xi32>
  return %x : i32
}

func.func @main() {
  %true = arith.constant true
  %x = call @f(%true) : (i1) -> i32
  vector.print %x : i32
  // prints: 7
  return
}
