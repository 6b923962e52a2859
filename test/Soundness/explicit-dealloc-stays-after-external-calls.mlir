// RUN: %check_rewrite %s

// An explicit bufferization.dealloc does not move above calls that may use a buffer which an external function captured.
// pthread_setspecific stands for any runtime call that keeps a pointer: a memref argument starts with its allocated pointer.
// steps: simplify_deallocs
// prints: 7
func.func private @pthread_key_create(!llvm.ptr, !llvm.ptr) -> i32
func.func private @pthread_setspecific(i32, memref<4xi32>) -> i32
func.func private @pthread_getspecific(i32) -> !llvm.ptr
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %key_address = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %created = call @pthread_key_create(%key_address, %null) : (!llvm.ptr, !llvm.ptr) -> i32
  %key = llvm.load %key_address : !llvm.ptr -> i32

  %registered = memref.alloc() : memref<4xi32>
  memref.store %seven, %registered[%c0] : memref<4xi32>
  %status = call @pthread_setspecific(%key, %registered) : (i32, memref<4xi32>) -> i32
  %pointer = call @pthread_getspecific(%key) : (i32) -> !llvm.ptr
  %element = llvm.load %pointer : !llvm.ptr -> i32
  vector.print %element : i32
  %true = arith.constant true
  bufferization.dealloc (%registered : memref<4xi32>) if (%true)
  return
}
