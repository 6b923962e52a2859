// RUN: %check_rewrite %s

// A buffer that is passed to an async.call is not freed before the call's token is awaited.
// steps: hone_deallocate
// at most: 0 async\.call[^\n]*\n\s*memref\.dealloc
async.func private @print_when_ready(%ready: !async.token, %buffer: memref<4xi32>) -> !async.token {
  %c0 = arith.constant 0 : index
  async.await %ready : !async.token
  %element = memref.load %buffer[%c0] : memref<4xi32>
  vector.print %element : i32
  async.return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<4xi32>
  memref.store %seven, %buffer[%c0] : memref<4xi32>
  %ready = async.runtime.create : !async.token
  %done = async.call @print_when_ready(%ready, %buffer) : (!async.token, memref<4xi32>) -> !async.token
  async.runtime.set_available %ready : !async.token
  async.await %done : !async.token
  return
}
