// RUN: %check_rewrite %s

// plan_memory with as_argument must produce valid IR for a gpu.func that has a workgroup attribution.
// steps: inline
// may refuse
gpu.module @kernels {
  gpu.func @copy_element(%input: memref<64xf32>) workgroup(%shared: memref<64xf32, 3>) kernel {
    %c0 = arith.constant 0 : index
    %tx = gpu.thread_id x
    %temporary = memref.alloc() : memref<1xf32>
    %x = memref.load %input[%tx] : memref<64xf32>
    memref.store %x, %temporary[%c0] : memref<1xf32>
    %y = memref.load %temporary[%c0] : memref<1xf32>
    memref.store %y, %shared[%tx] : memref<64xf32, 3>
    gpu.return
  }
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %arenas = transform.hone.plan_memory %module {as_argument} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
