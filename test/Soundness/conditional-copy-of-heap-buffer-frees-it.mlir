// RUN: %check_rewrite %s

// A returned scf.if that clones a heap buffer on a data flag frees that buffer where it clones it.
// steps: hone_deallocate
// prints: 7
// prints: 7
func.func @snapshot(%is_shared: i1) -> memref<i32> {
  %seven = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<i32>
  memref.store %seven, %buffer[] : memref<i32>
  %flag = arith.ori %is_shared, %is_shared : i1
  %result = scf.if %flag -> memref<i32> {
    scf.yield %buffer : memref<i32>
  } else {
    %copy = bufferization.clone %buffer : memref<i32> to memref<i32>
    scf.yield %copy : memref<i32>
  }
  return %result : memref<i32>
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %shared = call @snapshot(%true) : (i1) -> memref<i32>
  %copied = call @snapshot(%false) : (i1) -> memref<i32>
  %x = memref.load %shared[] : memref<i32>
  %y = memref.load %copied[] : memref<i32>
  vector.print %x : i32
  vector.print %y : i32
  return
}
