// RUN: %mlir_opt %s --transform-interpreter=entry-point=hone_gpu_pipeline --remarks-filter=hone -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: moved to workgroup memory
// CHECK-DAG: moved to private memory
// CHECK-DAG: divided among threads
// CHECK-DAG: this op runs in one thread: it writes memory that threads share, and no parallel dimension of it is divided
// CHECK-DAG: orders conflicting accesses of different threads
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %a = memref.alloc() : !row
    linalg.exp ins(%input : !row) outs(%a : !row)
    scf.forall (%i) in (64) {
      %scalar = memref.alloc() : memref<f32>
      %x = memref.load %output[%i] : !row
      memref.store %x, %scalar[] : memref<f32>
      linalg.reduce { arith.addf } ins(%a : !row) outs(%scalar : memref<f32>) dimensions = [0]
      %sum = memref.load %scalar[] : memref<f32>
      memref.store %sum, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    %first = memref.load %input[%c0] : !row
    memref.store %first, %output[%c1] : !row
  } {mapping = [#gpu.block<x>]}
  return
}
