// output = x * (x + x * x) on an NPU whose memory space 1 is a scratchpad of 64 KiB. A DMA fetches the next
// row while the current one is computed. Five buffers of 16 KiB are written as if each were allocated anew.
!matrix = memref<8x4096xf32>
!row = memref<4096xf32, 1>
!tag = memref<1xi32>
func.func @kernel(%input: !matrix, %output: !matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %length = arith.constant 4096 : index
  %tag = memref.alloca() : !tag
  %first = memref.alloc() : !row
  memref.dma_start %input[%c0, %c0], %first[%c0], %length, %tag[%c0] : !matrix, !row, !tag
  memref.dma_wait %tag[%c0], %length : !tag
  %unused = scf.for %i = %c0 to %c8 step %c1 iter_args(%current = %first) -> !row {
    %next_index = affine.min affine_map<(i) -> (i + 1, 7)>(%i)
    %next = memref.alloc() : !row
    memref.dma_start %input[%next_index, %c0], %next[%c0], %length, %tag[%c0] : !matrix, !row, !tag
    %square = memref.alloc() : !row
    linalg.square ins(%current : !row) outs(%square : !row)
    %sum = memref.alloc() : !row
    linalg.add ins(%current, %square : !row, !row) outs(%sum : !row)
    %product = memref.alloc() : !row
    linalg.mul ins(%current, %sum : !row, !row) outs(%product : !row)
    memref.dma_wait %tag[%c0], %length : !tag
    memref.dma_start %product[%c0], %output[%i, %c0], %length, %tag[%c0] : !row, !matrix, !tag
    memref.dma_wait %tag[%c0], %length : !tag
    scf.yield %next : !row
  }
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %swapped = transform.hone.swap_loop_buffers %root : (!op) -> !op
    %arenas = transform.hone.plan_memory %root {memory_space = 1, capacity = 65536, storage = "global"} : (!op) -> !op
    transform.yield
  }
}
