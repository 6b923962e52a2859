// RUN: %check_rewrite %s

// A result that is fresh or a global is freed only where it is fresh, also through a private and a public caller.
// prints: 7
// prints: 5
// prints: 7
// prints: 5
memref.global "private" @cache : memref<i32> = dense<7>
func.func private @get_workspace(%uses_cache: i1) -> memref<i32> {
  %five = arith.constant 5 : i32
  %workspace = scf.if %uses_cache -> memref<i32> {
    %cache = memref.get_global @cache : memref<i32>
    scf.yield %cache : memref<i32>
  } else {
    %fresh = memref.alloc() : memref<i32>
    memref.store %five, %fresh[] : memref<i32>
    scf.yield %fresh : memref<i32>
  }
  return %workspace : memref<i32>
}
func.func private @forward(%uses_cache: i1) -> memref<i32> {
  %workspace = call @get_workspace(%uses_cache) : (i1) -> memref<i32>
  return %workspace : memref<i32>
}
func.func @publish(%uses_cache: i1) -> memref<i32> {
  %workspace = call @forward(%uses_cache) : (i1) -> memref<i32>
  return %workspace : memref<i32>
}
func.func private @print(%buffer: memref<i32>) {
  %element = memref.load %buffer[] : memref<i32>
  vector.print %element : i32
  return
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %a = call @forward(%true) : (i1) -> memref<i32>
  call @print(%a) : (memref<i32>) -> ()
  %b = call @forward(%false) : (i1) -> memref<i32>
  call @print(%b) : (memref<i32>) -> ()
  %c = call @publish(%true) : (i1) -> memref<i32>
  call @print(%c) : (memref<i32>) -> ()
  %d = call @publish(%false) : (i1) -> memref<i32>
  call @print(%d) : (memref<i32>) -> ()
  return
}
