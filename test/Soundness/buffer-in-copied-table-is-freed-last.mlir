// RUN: %check_rewrite %s

// A buffer stays allocated while a copy of the table that holds it is read.
// steps: hone_deallocate
// prints: 7
func.func @main() {
  %seven = arith.constant 7 : i32
  %table = memref.alloc() : memref<memref<i32>>
  %copy = memref.alloc() : memref<memref<i32>>
  %buffer = memref.alloc() : memref<i32>
  memref.store %seven, %buffer[] : memref<i32>
  memref.store %buffer, %table[] : memref<memref<i32>>
  memref.copy %table, %copy : memref<memref<i32>> to memref<memref<i32>>
  %loaded = memref.load %copy[] : memref<memref<i32>>
  %element = memref.load %loaded[] : memref<i32>
  vector.print %element : i32
  return
}
