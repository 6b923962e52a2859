// The ops outside thread-mapped loops run once for their block, whatever its threads.
// RUN: split-file %s %t
// RUN: %simulate_kernel %t/partial-tiles.mlir
// RUN: %simulate_kernel %t/few-threads.mlir
// RUN: %simulate_kernel %t/convolution.mlir
// RUN: %simulate_kernel %t/scalar-loop.mlir
// RUN: %simulate_kernel %t/private-scalar.mlir
// RUN: %simulate_kernel %t/warp-linalg.mlir

//--- partial-tiles.mlir
// Sizes need not be constant or a multiple of the threads, and linalg.index keeps its meaning.
// at least: 2 in \(64\)
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    %size = affine.min affine_map<(i) -> (i + 50, 64)>(%block)
    %part = memref.subview %output[1] [%size] [1] : !row to memref<?xf32, strided<[1], offset: 1>>
    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%part : memref<?xf32, strided<[1], offset: 1>>) {
    ^bb0(%old: f32):
      %index = linalg.index 0 : index
      %integer = arith.index_cast %index : index to i32
      %x = arith.sitofp %integer : i32 to f32
      %new = arith.addf %old, %x : f32
      linalg.yield %new : f32
    }
  } {mapping = [#gpu.block<x>]}
  return
}

//--- few-threads.mlir
// Seven threads take turns.
// steps: 'hone_gpu_pipeline {thread_count = 7}'
// at least: 1 in \(7\)
// barriers: 0
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    linalg.add ins(%input, %output : !row, !row) outs(%output : !row)
  } {mapping = [#gpu.block<x>]}
  return
}

//--- convolution.mlir
// A dimension that indexes an input in a sum is not divided.
// barriers: 1
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    %filter = memref.subview %input[0] [3] [1] : !row to memref<3xf32, strided<[1]>>
    %part = memref.subview %output[0] [62] [1] : !row to memref<62xf32, strided<[1]>>
    linalg.conv_1d ins(%input, %filter : !row, memref<3xf32, strided<[1]>>) outs(%part : memref<62xf32, strided<[1]>>)
  } {mapping = [#gpu.block<x>]}
  return
}

//--- scalar-loop.mlir
// A loop of loads and stores runs in one thread, with no barrier in it.
// barriers: 1
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.for %k = %c0 to %c3 step %c1 {
      %x = memref.load %output[%k] : !row
      %y = memref.load %output[%c3] : !row
      %sum = arith.addf %x, %y : f32
      memref.store %sum, %output[%c3] : !row
    }
  } {mapping = [#gpu.block<x>]}
  return
}

//--- private-scalar.mlir
// Each thread computes its own copy of a private value, but only one adds it to the output.
// at least: 1 alloca.*private
// barriers: 0
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %sum = memref.alloc() : memref<f32>
    %first = memref.load %input[%c0] : !row
    memref.store %first, %sum[] : memref<f32>
    scf.for %k = %c0 to %c3 step %c1 {
      %x = memref.load %input[%k] : !row
      %old = memref.load %sum[] : memref<f32>
      %new = arith.addf %old, %x : f32
      memref.store %new, %sum[] : memref<f32>
    }
    %total = memref.load %sum[] : memref<f32>
    %before = memref.load %output[%c1] : !row
    %after = arith.addf %before, %total : f32
    memref.store %after, %output[%c1] : !row
  } {mapping = [#gpu.block<x>]}
  return
}

//--- warp-linalg.mlir
// The lanes of each warp divide its op.
// at least: 1 #gpu.lane
// barriers: 0
!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    scf.forall (%warp) in (2) {
      %first = affine.apply affine_map<(warp) -> (warp * 32)>(%warp)
      %half = memref.subview %output[%first] [32] [1] : !row to memref<32xf32, strided<[1], offset: ?>>
      scf.for %k = %c0 to %c3 step %c1 {
        linalg.square ins(%half : memref<32xf32, strided<[1], offset: ?>>) outs(%half : memref<32xf32, strided<[1], offset: ?>>)
      }
    } {mapping = [#gpu.warp<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}
