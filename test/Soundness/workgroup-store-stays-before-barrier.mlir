// RUN: %check_rewrite %s

// A store to workgroup memory that other threads read after a gpu.barrier must stay before that barrier.
// at least: 1 (?s)memref\.store [^\n]*workgroup>>\n.*gpu\.barrier
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @reverse_elements(%input: memref<64xf32>, %output: memref<64xf32>) {
  %c1 = arith.constant 1 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %tile = memref.alloc() : !shared
    %own = memref.load %input[%tx] : memref<64xf32>
    memref.store %own, %tile[%tx] : !shared
    gpu.barrier
    %reversed_index = arith.subi %c63, %tx : index
    %other = memref.load %tile[%reversed_index] : !shared
    memref.store %other, %output[%tx] : memref<64xf32>
    gpu.terminator
  }
  return
}
