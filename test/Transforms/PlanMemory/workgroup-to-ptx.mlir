// RUN: %mlir_opt %s --transform-interpreter=entry-point=plan | FileCheck %s
// RUN: %mlir_opt %s --transform-interpreter=entry-point=plan --transform-interpreter=entry-point=map_to_gpu \
// RUN:     -test-transform-dialect-erase-schedule -canonicalize -gpu-launch-sink-index-computations \
// RUN:     -gpu-kernel-outlining -symbol-dce -convert-linalg-to-loops -fold-memref-alias-ops -canonicalize \
// RUN:     -gpu-lower-to-nvvm-pipeline='cubin-chip=sm_80 cubin-features=+ptx78 cubin-format=isa' \
// RUN:   | FileCheck %s --check-prefix=PTX --implicit-check-not=malloc

// The thread-mapped loops take effect in order, so %third reuses the bytes of %first. Each thread of
// the last loop has 32 bytes of its own.
// CHECK: memref.global "private" @kernel_arena : memref<2304xi8, #gpu.address_space<workgroup>> = uninitialized {alignment = 128 : i64, hone.arena}
// CHECK: scf.forall
// CHECK-NEXT: memref.get_global @kernel_arena
// CHECK-NOT: memref.alloc
// CHECK-NOT: memref.dealloc
// PTX: .shared .align 128 .b8 kernel_arena[2304]
!shared = memref<64xf32, #gpu.address_space<workgroup>>
!scratch = memref<8xf32, #gpu.address_space<workgroup>>
module attributes {transform.with_named_sequence} {
  func.func @kernel(%rows: memref<8x64xf32>) {
    %c63 = arith.constant 63 : index
    scf.forall (%block) in (8) {
      %first = memref.alloc() {alignment = 128} : !shared
      scf.forall (%thread) in (64) {
        %x = memref.load %rows[%block, %thread] : memref<8x64xf32>
        memref.store %x, %first[%thread] : !shared
      } {mapping = [#gpu.thread<x>]}
      %second = memref.alloca() : !shared
      scf.forall (%thread) in (64) {
        %reversed = arith.subi %c63, %thread : index
        %x = memref.load %first[%reversed] : !shared
        memref.store %x, %second[%thread] : !shared
      } {mapping = [#gpu.thread<x>]}
      memref.dealloc %first : !shared
      %third = memref.alloc() : !shared
      scf.forall (%thread) in (64) {
        %reversed = arith.subi %c63, %thread : index
        %x = memref.load %second[%reversed] : !shared
        memref.store %x, %third[%thread] : !shared
      } {mapping = [#gpu.thread<x>]}
      scf.forall (%thread) in (64) {
        %c8 = arith.constant 8 : index
        %index = arith.remui %block, %c8 : index
        %x = memref.load %third[%thread] : !shared
        %own = memref.alloc() : !scratch
        linalg.fill ins(%x : f32) outs(%own : !scratch)
        %y = memref.load %own[%index] : !scratch
        memref.store %y, %rows[%block, %thread] : memref<8x64xf32>
      } {mapping = [#gpu.thread<x>]}
    } {mapping = [#gpu.block<x>]}
    return
  }

  transform.named_sequence @plan(%root: !transform.any_op {transform.readonly}) {
    %arenas = transform.hone.plan_memory %root {storage = "workgroup", capacity = 2304} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
  transform.named_sequence @map_to_gpu(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %launch = transform.gpu.map_forall_to_blocks %function generate_gpu_launch : (!transform.any_op) -> !transform.any_op
    %mapped = transform.gpu.map_nested_forall_to_threads %launch block_dims = [64, 1, 1] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
