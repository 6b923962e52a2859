// RUN: %check_rewrite %s

// A store through the result of a private function reaches the global that the function returned on that path.
// prints: 9
memref.global "private" @cache : memref<4xi32> = dense<7>
func.func private @get_workspace(%uses_cache: i1) -> memref<4xi32> {
  %workspace = scf.if %uses_cache -> memref<4xi32> {
    %cache = memref.get_global @cache : memref<4xi32>
    scf.yield %cache : memref<4xi32>
  } else {
    %fresh = memref.alloc() : memref<4xi32>
    scf.yield %fresh : memref<4xi32>
  }
  return %workspace : memref<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %nine = arith.constant 9 : i32
  %workspace = call @get_workspace(%true) : (i1) -> memref<4xi32>
  memref.store %nine, %workspace[%c0] : memref<4xi32>
  %cache = memref.get_global @cache : memref<4xi32>
  %element = memref.load %cache[%c0] : memref<4xi32>
  vector.print %element : i32
  return
}
