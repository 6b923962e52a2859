// RUN: %check_rewrite %s @hone_deallocate

// The second result is a global or fresh, so @pick must copy. Its first result
// then is a copy too, and no longer the global that it was.
// prints: 5
memref.global "private" constant @five : memref<i32> = dense<5>
func.func private @pick(%again: i1) -> (memref<i32>, memref<i32>, memref<i32>) {
  %false = arith.constant false
  %global = memref.get_global @five : memref<i32>
  %r:2 = scf.if %again -> (memref<i32>, memref<i32>) {
    %inner:3 = func.call @pick(%false) : (i1) -> (memref<i32>, memref<i32>, memref<i32>)
    scf.yield %inner#0, %inner#0 : memref<i32>, memref<i32>
  } else {
    %fresh = memref.alloc() : memref<i32>
    scf.yield %global, %fresh : memref<i32>, memref<i32>
  }
  return %r#0, %r#1, %global : memref<i32>, memref<i32>, memref<i32>
}
func.func @main() {
  %true = arith.constant true
  %r:3 = call @pick(%true) : (i1) -> (memref<i32>, memref<i32>, memref<i32>)
  %x = memref.load %r#1[] : memref<i32>
  vector.print %x : i32
  return
}
