// RUN: hone-opt %s --hone-plan-memory=storage=workgroup \
// RUN:   | mlir-opt -gpu-kernel-outlining -symbol-dce -gpu-lower-to-nvvm-pipeline='cubin-chip=sm_80 cubin-features=+ptx78 cubin-format=isa' \
// RUN:   | FileCheck %s --implicit-check-not=malloc

// CHECK-DAG: .shared .align 32 .b8 launch_arena[256]
// CHECK-DAG: .shared .align 64 .b8 function_arena[256]
!shared = memref<64xf32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  func.func @launch(%x: f32, %output: memref<64xf32>) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
      %tile = memref.alloc() {alignment = 32} : !shared
      memref.store %x, %tile[%tx] : !shared
      gpu.barrier
      %y = memref.load %tile[%c1] : !shared
      memref.store %y, %output[%tx] : memref<64xf32>
      gpu.terminator
    }
    return
  }
  gpu.module @kernels {
    gpu.func @function(%x: f32, %output: memref<64xf32>) kernel {
      %c1 = arith.constant 1 : index
      %tx = gpu.thread_id x
      %tile = memref.alloc() {alignment = 64} : !shared
      memref.store %x, %tile[%tx] : !shared
      gpu.barrier
      %y = memref.load %tile[%c1] : !shared
      memref.store %y, %output[%tx] : memref<64xf32>
      gpu.return
    }
  }
}
