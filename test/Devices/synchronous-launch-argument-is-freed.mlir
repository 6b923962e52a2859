// RUN: %check_rewrite %s

// A temporary that is passed to a synchronous gpu.launch_func whose kernel only accesses it must be freed.
// at least: 1 memref\.dealloc
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @copy_elements(%input: memref<64xf32>, %output: memref<64xf32>) kernel {
      %tx = gpu.thread_id x
      %x = memref.load %input[%tx] : memref<64xf32>
      memref.store %x, %output[%tx] : memref<64xf32>
      gpu.return
    }
  }
  func.func @launch_twice(%input: memref<64xf32>, %output: memref<64xf32>) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    %temporary = memref.alloc() : memref<64xf32>
    gpu.launch_func @kernels::@copy_elements blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1) args(%input : memref<64xf32>, %temporary : memref<64xf32>)
    gpu.launch_func @kernels::@copy_elements blocks in (%c1, %c1, %c1) threads in (%c64, %c1, %c1) args(%temporary : memref<64xf32>, %output : memref<64xf32>)
    return
  }
}
