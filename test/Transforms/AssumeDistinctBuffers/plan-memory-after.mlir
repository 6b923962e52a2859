// RUN: %check_rewrite %s -O3

// Buffers that a callee assumes to be separate allocations must not become views of one arena.
// steps: assume_distinct_buffers plan_memory
// at most: 0 distinct_objects[\s\S]*memref\.view[\s\S]*memref\.view

!row = memref<4xi32>

func.func private @kernel(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i3 = arith.constant 3 : i32
  %in = memref.alloc() : !row
  %out = memref.alloc() : !row
  linalg.fill ins(%i3 : i32) outs(%in : !row)
  func.call @kernel(%in, %out) : (!row, !row) -> ()
  %x = memref.load %out[%c0] : !row
  // prints: 6
  vector.print %x : i32
  func.call @kernel(%out, %in) : (!row, !row) -> ()
  %y = memref.load %in[%c0] : !row
  // prints: 16
  vector.print %y : i32
  memref.dealloc %in : !row
  memref.dealloc %out : !row
  return
}
