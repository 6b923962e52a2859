// RUN: %check_rewrite %s

// A private function returns a shifted view of its argument, or a fresh buffer. Stores reach the argument, and nothing leaks.
// steps: hone_deallocate
// prints: 9
// prints: 9
func.func private @get_slot(%pool: memref<32xi8>, %is_pooled: i1) -> memref<4xi8> {
  %c16 = arith.constant 16 : index
  %slot = scf.if %is_pooled -> memref<4xi8> {
    %view = memref.view %pool[%c16][] : memref<32xi8> to memref<4xi8>
    scf.yield %view : memref<4xi8>
  } else {
    %fresh = memref.alloc() : memref<4xi8>
    scf.yield %fresh : memref<4xi8>
  }
  return %slot : memref<4xi8>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %true = arith.constant true
  %false = arith.constant false
  %nine = arith.constant 9 : i8
  %pool = memref.alloc() : memref<32xi8>
  %pooled = call @get_slot(%pool, %true) : (memref<32xi8>, i1) -> memref<4xi8>
  %fresh = call @get_slot(%pool, %false) : (memref<32xi8>, i1) -> memref<4xi8>
  memref.store %nine, %pooled[%c0] : memref<4xi8>
  memref.store %nine, %fresh[%c0] : memref<4xi8>
  %x = memref.load %pool[%c16] : memref<32xi8>
  %y = memref.load %fresh[%c0] : memref<4xi8>
  vector.print %x : i8
  vector.print %y : i8
  return
}
