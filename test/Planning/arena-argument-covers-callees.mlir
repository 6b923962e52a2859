// RUN: %check_rewrite %s

// After plan_memory with as_argument, the arena of the entry function must also hold the arenas of its callees.
// steps: inline
// at most: 0 memref\.alloc\(
func.func private @run_layer(%x: memref<64xf32>) {
  %temporary = memref.alloc() : memref<64xf32>
  linalg.exp ins(%x : memref<64xf32>) outs(%temporary : memref<64xf32>)
  linalg.add ins(%x, %temporary : memref<64xf32>, memref<64xf32>) outs(%x : memref<64xf32>)
  memref.dealloc %temporary : memref<64xf32>
  return
}
func.func @run_model(%x: memref<64xf32>) {
  call @run_layer(%x) : (memref<64xf32>) -> ()
  call @run_layer(%x) : (memref<64xf32>) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %arenas = transform.hone.plan_memory %module {as_argument} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
