// RUN: %check_rewrite %s --no-run | FileCheck %s

// Each iteration waits for the task of the one before, so the last wait ends all uses.
// CHECK:      scf.for
// CHECK-NOT:  memref.dealloc
// CHECK:      scf.yield
// CHECK:      async.await
// CHECK-NEXT: memref.dealloc
func.func @pipelined(%n: index, %step: index, %input: memref<64xf32>, %output: memref<64xf32>) {
  %buffer = memref.alloc() : memref<64xf32>
  %first = async.execute {
    memref.copy %input, %buffer : memref<64xf32> to memref<64xf32>
    async.yield
  }
  %last = scf.for %i = %step to %n step %step iter_args(%token = %first) -> !async.token {
    async.await %token : !async.token
    %next = async.execute {
      linalg.exp ins(%buffer : memref<64xf32>) outs(%output : memref<64xf32>)
      async.yield
    }
    scf.yield %next : !async.token
  }
  async.await %last : !async.token
  return
}
