// RUN: %check_rewrite %s insert_barriers --no-run | FileCheck %s

!shared = memref<64xf32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  // Attributions do not overlap, a barrier that is there counts, and atomic sums need no order.
  // CHECK-LABEL: @attributions
  // CHECK-NOT:   gpu.barrier
  // CHECK:       memref.load
  // CHECK-NEXT:  gpu.barrier
  // CHECK-NOT:   gpu.barrier
  gpu.func @attributions(%value: f32) workgroup(%a: !shared, %b: !shared) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %x = gpu.thread_id x
    memref.store %value, %a[%x] : !shared
    %first = memref.load %b[%c0] : !shared
    gpu.barrier
    %old = memref.atomic_rmw addf %first, %a[%c0] : (f32, !shared) -> f32
    %older = memref.atomic_rmw addf %value, %a[%c0] : (f32, !shared) -> f32
    gpu.return
  }

  // Without a block size, threads that differ in y share an element.
  // CHECK-LABEL: @unknown_block_size
  // CHECK:       memref.store
  // CHECK-NEXT:  gpu.barrier
  gpu.func @unknown_block_size(%value: f32) workgroup(%a: !shared) kernel {
    %x = gpu.thread_id x
    memref.store %value, %a[%x] : !shared
    %own = memref.load %a[%x] : !shared
    gpu.return
  }

  // Each thread has its own elements in a loop that starts at its id, and one thread needs no barrier.
  // CHECK-LABEL: @divergent_regions
  // CHECK:       scf.for
  // CHECK-NOT:     gpu.barrier
  // CHECK:       }
  // CHECK-NEXT:  gpu.barrier
  // CHECK-NOT:   gpu.barrier
  gpu.func @divergent_regions(%value: f32) workgroup(%a: !shared) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c64 = arith.constant 64 : index
    %x = gpu.thread_id x
    scf.for %i = %x to %c64 step %c16 {
      %old = memref.load %a[%i] : !shared
      memref.store %old, %a[%i] : !shared
    }
    %is_first = arith.cmpi eq, %x, %c0 : index
    scf.if %is_first {
      %old = memref.load %a[%c0] : !shared
      memref.store %old, %a[%c0] : !shared
    }
    gpu.return
  }

  // A callee may access a global that the kernel names too.
  // CHECK-LABEL: @callee_reads_global
  // CHECK:       memref.store
  // CHECK-NEXT:  gpu.barrier
  gpu.func @callee_reads_global(%value: f32) kernel {
    %x = gpu.thread_id x
    %a = memref.get_global @table : !shared
    memref.store %value, %a[%x] : !shared
    %first = func.call @read_first() : () -> f32
    gpu.return
  }
  memref.global "private" @table : !shared
  func.func @read_first() -> f32 {
    %c0 = arith.constant 0 : index
    %a = memref.get_global @table : !shared
    %first = memref.load %a[%c0] : !shared
    return %first : f32
  }

  // The barrier follows the wait of an asynchronous copy, also one that leaves other copies running.
  // CHECK-LABEL: @partial_wait
  // CHECK-NOT:   gpu.barrier
  // CHECK:       nvgpu.device_async_wait
  // CHECK-NEXT:  gpu.barrier
  // CHECK-NEXT:  memref.load
  gpu.func @partial_wait(%input: memref<64xf32>) workgroup(%a: !shared) kernel {
    %c0 = arith.constant 0 : index
    %x = gpu.thread_id x
    %copy = nvgpu.device_async_copy %input[%x], %a[%x], 1 : memref<64xf32> to !shared
    %group = nvgpu.device_async_create_group %copy
    nvgpu.device_async_wait %group {numGroups = 1 : i32}
    %first = memref.load %a[%c0] : !shared
    gpu.return
  }
}
