// RUN: %check_rewrite %s

// A buffer that is stored only in a stack table of the same block is freed, as after stock deallocation.
// steps: hone_deallocate
// prints: 7
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<4xi32>
  memref.store %seven, %buffer[%c0] : memref<4xi32>
  %table = memref.alloca() : memref<1xmemref<4xi32>>
  memref.store %buffer, %table[%c0] : memref<1xmemref<4xi32>>
  %loaded = memref.load %table[%c0] : memref<1xmemref<4xi32>>
  %element = memref.load %loaded[%c0] : memref<4xi32>
  vector.print %element : i32
  return
}
