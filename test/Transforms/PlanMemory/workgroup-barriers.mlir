// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-plan-memory=storage=workgroup --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Once a kernel is distributed over threads, its buffers share bytes only across a barrier.
// steps: 'plan_memory {storage = "workgroup"}'
!shared = memref<64xf32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  // CHECK: memref.global "private" @launch_with_barrier_arena : memref<256xi8
  func.func @launch_with_barrier(%x: f32, %output: memref<64xf32>) {
    %c1 = arith.constant 1 : index
    %c64 = arith.constant 64 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
      %first = memref.alloc() : !shared
      memref.store %x, %first[%tx] : !shared
      gpu.barrier
      %a = memref.load %first[%c1] : !shared
      gpu.barrier
      %second = memref.alloc() : !shared
      memref.store %a, %second[%tx] : !shared
      gpu.barrier
      %b = memref.load %second[%c1] : !shared
      memref.store %b, %output[%tx] : memref<64xf32>
      gpu.terminator
    }
    return
  }

  // CHECK: memref.global "private" @launch_without_barrier_arena : memref<512xi8
  func.func @launch_without_barrier(%x: f32, %output: memref<64xf32>) {
    %c1 = arith.constant 1 : index
    %c63 = arith.constant 63 : index
    %c64 = arith.constant 64 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
      %first = memref.alloc() : !shared
      memref.store %x, %first[%tx] : !shared
      %a = memref.load %first[%tx] : !shared
      %reversed = arith.subi %c63, %tx : index
      %second = memref.alloc() : !shared
      memref.store %a, %second[%reversed] : !shared
      %b = memref.load %second[%reversed] : !shared
      memref.store %b, %output[%tx] : memref<64xf32>
      gpu.terminator
    }
    return
  }

  // CHECK: memref.global "private" @forall_with_barrier_arena : memref<512xi8
  func.func @forall_with_barrier(%x: f32, %output: memref<8x64xf32>) {
    %c1 = arith.constant 1 : index
    scf.forall (%block) in (8) {
      %first = memref.alloc() : !shared
      scf.forall (%thread) in (64) {
        memref.store %x, %first[%thread] : !shared
      } {mapping = [#gpu.thread<x>]}
      gpu.barrier
      %a = memref.load %first[%c1] : !shared
      %second = memref.alloc() : !shared
      scf.forall (%thread) in (64) {
        memref.store %a, %second[%thread] : !shared
        %b = memref.load %second[%thread] : !shared
        memref.store %b, %output[%block, %thread] : memref<8x64xf32>
      } {mapping = [#gpu.thread<x>]}
    } {mapping = [#gpu.block<x>]}
    return
  }

  // REMARK-DAG: Function=host | {{.*}}: it is not in a kernel of a module"
  func.func @host() {
    %buffer = memref.alloc() : !shared
    return
  }

  // CHECK-LABEL: gpu.module
  gpu.module @kernels {
    // Each iteration has a fresh tile. With one tile, a fast thread would overwrite what another reads.
    // REMARK-DAG: Function=loop_without_trailing_barrier | {{.*}}: it is still needed when its op runs again"
    // CHECK-NEXT: gpu.func @loop_without_trailing_barrier
    // CHECK: memref.alloc()
    gpu.func @loop_without_trailing_barrier(%x: f32, %output: memref<4x64xf32>) kernel {
      %c1 = arith.constant 1 : index
      %tx = gpu.thread_id x
      affine.for %i = 0 to 4 {
        %tile = memref.alloc() : !shared
        memref.store %x, %tile[%tx] : !shared
        gpu.barrier
        %a = memref.load %tile[%c1] : !shared
        memref.store %a, %output[%i, %tx] : memref<4x64xf32>
      }
      gpu.return
    }

    // Other memory spaces stay as they are.
    // CHECK: memref.global "private" @loop_with_trailing_barrier_arena : memref<256xi8, 3>
    // CHECK: memref.alloca() : memref<f32>
    // CHECK-NOT: memref.alloc
    gpu.func @loop_with_trailing_barrier(%x: f32, %output: memref<4x64xf32>) kernel {
      %c1 = arith.constant 1 : index
      %tx = gpu.thread_id x
      %private = memref.alloca() : memref<f32>
      affine.for %i = 0 to 4 {
        %tile = memref.alloc() : memref<64xf32, 3>
        memref.store %x, %tile[%tx] : memref<64xf32, 3>
        gpu.barrier
        %a = memref.load %tile[%c1] : memref<64xf32, 3>
        memref.store %a, %output[%i, %tx] : memref<4x64xf32>
        gpu.barrier
      }
      gpu.return
    }
  }
}
