// RUN: %check_rewrite %s

// Two workgroup buffers must not share bytes unless a gpu.barrier lies between the last read of one and the first write of the other.
// steps: plan_memory
// at most: 0 (?s)\A(?!(?:.*gpu\.barrier){3}).*memref<256xi8
!shared = memref<64xf32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @reverse_twice(%input: memref<64xf32>, %output: memref<64xf32>) kernel {
    %c63 = arith.constant 63 : index
    %tx = gpu.thread_id x
    %reversed_index = arith.subi %c63, %tx : index
    %first = memref.alloc() : !shared
    %x = memref.load %input[%tx] : memref<64xf32>
    memref.store %x, %first[%tx] : !shared
    gpu.barrier
    // Thread 0 may reach the next store before thread 63 has executed this load.
    %y = memref.load %first[%reversed_index] : !shared
    %second = memref.alloc() : !shared
    %sum = arith.addf %x, %y : f32
    memref.store %sum, %second[%tx] : !shared
    gpu.barrier
    %result = memref.load %second[%reversed_index] : !shared
    memref.store %result, %output[%tx] : memref<64xf32>
    gpu.return
  }
}
