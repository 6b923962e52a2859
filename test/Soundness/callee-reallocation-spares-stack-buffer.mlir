// RUN: %check_rewrite %s

// A callee that may reallocate its argument does not free it if a caller passes a stack buffer.
// steps: hone_deallocate
// prints: 7
// at most: 0 memref\.dealloc %arg0
func.func private @read_grown(%buffer: memref<?xi32>, %must_grow: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %grown = scf.if %must_grow -> memref<?xi32> {
    %larger = memref.realloc %buffer(%c8) : memref<?xi32> to memref<?xi32>
    scf.yield %larger : memref<?xi32>
  } else {
    scf.yield %buffer : memref<?xi32>
  }
  %element = memref.load %grown[%c0] : memref<?xi32>
  return %element : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %false = arith.constant false
  %seven = arith.constant 7 : i32
  %buffer = memref.alloca(%c4) : memref<?xi32>
  memref.store %seven, %buffer[%c0] : memref<?xi32>
  %element = call @read_grown(%buffer, %false) : (memref<?xi32>, i1) -> i32
  vector.print %element : i32
  return
}
