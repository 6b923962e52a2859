// RUN: %check_rewrite %s

// An scf.if that yields a buffer or its clone, on a condition computed from data, does not own the buffer that it yields.
// prints: 7
// prints: 7
func.func @read_snapshot(%buffer: memref<4xi32>, %is_constant: i1, %is_exclusive: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %is_stable = arith.ori %is_constant, %is_exclusive : i1
  %snapshot = scf.if %is_stable -> memref<4xi32> {
    scf.yield %buffer : memref<4xi32>
  } else {
    %copy = bufferization.clone %buffer : memref<4xi32> to memref<4xi32>
    scf.yield %copy : memref<4xi32>
  }
  %element = memref.load %snapshot[%c0] : memref<4xi32>
  return %element : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %seven = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<4xi32>
  memref.store %seven, %buffer[%c0] : memref<4xi32>
  %first = call @read_snapshot(%buffer, %true, %true) : (memref<4xi32>, i1, i1) -> i32
  vector.print %first : i32
  %second = memref.load %buffer[%c0] : memref<4xi32>
  vector.print %second : i32
  return
}
