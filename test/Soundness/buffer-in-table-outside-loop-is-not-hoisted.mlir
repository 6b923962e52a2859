// RUN: %check_rewrite %s

// Buffers that a loop stores in a table from outside it stay distinct and allocated.
// prints: 0
// prints: 1
// may leak
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = memref.alloca() : memref<2xmemref<index>>
  scf.for %i = %c0 to %c2 step %c1 {
    %buffer = memref.alloc() : memref<index>
    memref.store %i, %buffer[] : memref<index>
    memref.store %buffer, %table[%i] : memref<2xmemref<index>>
  }
  scf.for %i = %c0 to %c2 step %c1 {
    %buffer = memref.load %table[%i] : memref<2xmemref<index>>
    %element = memref.load %buffer[] : memref<index>
    vector.print %element : index
  }
  return
}
