// RUN: %check_rewrite %s

// A pointer that a loop carries, a stack slot holds and a callee reads keeps its buffer until that read, and no longer.
// prints: 8
func.func private @read(%pointer: !llvm.ptr) -> i32 {
  %element = llvm.load %pointer : !llvm.ptr -> i32
  return %element : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %eight = arith.constant 8 : i32
  %buffer = memref.alloc() : memref<4xi32>
  memref.store %eight, %buffer[%c2] : memref<4xi32>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<4xi32> -> index
  %integer = arith.index_cast %address : index to i64
  %start = llvm.inttoptr %integer : i64 to !llvm.ptr
  %end = scf.for %i = %c0 to %c2 step %c1 iter_args(%pointer = %start) -> !llvm.ptr {
    %next = llvm.getelementptr %pointer[1] : (!llvm.ptr) -> !llvm.ptr, i32
    scf.yield %next : !llvm.ptr
  }
  %slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %end, %slot : !llvm.ptr, !llvm.ptr
  %loaded = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %element = call @read(%loaded) : (!llvm.ptr) -> i32
  vector.print %element : i32
  return
}
