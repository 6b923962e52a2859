// RUN: hone-opt %s --hone-insert-deallocs --split-input-file --verify-diagnostics -o %t

// expected-warning @below {{this argument is never freed on the paths that do not reallocate it; return the buffer that remains}}
func.func @conditional_realloc(%buffer: memref<4xi32>, %condition: i1) {
  scf.if %condition {
    %larger = memref.realloc %buffer : memref<4xi32> to memref<8xi32>
  }
  return
}

// -----

gpu.module @graph_region {
  // expected-warning @below {{this buffer is never freed, because no point after its last use can hold a 'memref.dealloc'}}
  %buffer = memref.alloc() : memref<i32>
}

// -----

func.func @other_allocator(%flag: i1, %other: memref<i32>) {
  // expected-warning @below {{this buffer is never freed, because it may not come from 'memref.alloc'}}
  %buffer = gpu.alloc() : memref<i32>
  %either = scf.if %flag -> memref<i32> {
    scf.yield %buffer : memref<i32>
  } else {
    scf.yield %other : memref<i32>
  }
  memref.copy %either, %other : memref<i32> to memref<i32>
  return
}

// -----

func.func @stored(%table: memref<memref<i32>>) {
  // expected-warning @below {{this buffer is never freed, because it may still be reachable after its last use}}
  %buffer = memref.alloc() : memref<i32>
  // expected-note @below {{'memref.store' may keep a reference to it}}
  memref.store %buffer, %table[] : memref<memref<i32>>
  return
}

// -----

func.func private @allocate_and_store(%table: memref<memref<i32>>) -> memref<i32> {
  %buffer = memref.alloc() : memref<i32>
  memref.store %buffer, %table[] : memref<memref<i32>>
  return %buffer : memref<i32>
}

func.func @stored_by_callee(%table: memref<memref<i32>>) {
  // expected-warning @below {{this buffer is never freed, because it may still be reachable after its last use}}
  // expected-note @below {{the callee may keep a reference to it}}
  %buffer = call @allocate_and_store(%table) : (memref<memref<i32>>) -> memref<i32>
  return
}
